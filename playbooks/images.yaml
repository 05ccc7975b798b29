apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: image-pull
spec:
  description: An image cannot be pulled.
  alerts: [KubeContainerWaiting]
  appliesTo:
    kind: Container
    when: subject.reason in ['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull']
  signatures:
    dns: '(?P<why>lookup \S+.*(no such host|server misbehaving|i/o timeout)|no such host|failure in name resolution)'
    absent: ': not found|code = NotFound|manifest unknown|name unknown|404 Not Found|no match for platform|no matching manifest'
    denied: '(?P<why>pull access denied|40[13] (Unauthorized|Forbidden)|[Uu]nauthorized|authentication required|failed to authorize|no basic auth|denied:)'
    refused: '(?P<why>toomanyrequests|429 Too Many|x509: [^:]+|HTTP response to HTTPS client|connection refused|i/o timeout|no route to host|network is unreachable|50[0234] \w+ \w+|no space left on device)'
    noSecret: 'retrieve some image pull secrets \((?P<names>[^)]+)\)'
  let:
    failures: subject.events.filter(e, e.reason in ['Failed', 'InspectFailed', 'ErrImageNeverPull'])
    said: failures + [subject]
    changed: workload.changes.filter(c, c.field == subject.field + '.image')
    was: "clause(' The last change: ', changed, '.')"
    state: field(pod, subject.statusField + '.state')
    image: field(workload, subject.field + '.image')
  entrypoint: why
  steps:
    why:
      description: Read the reason that the registry or the runtime gave.
      next:
        - {when: "subject.reason in ['InvalidImageName', 'ErrImageNeverPull']", goto: unusable}
        - {when: any(said.matching(signatures.dns)), goto: registry-unknown}
        - {when: any(said.matching(signatures.absent)), goto: absent}
        - {when: any(said.matching(signatures.refused)), goto: unreachable}
        - {when: any(said.matching(signatures.denied)), goto: denied}
      conclude:
        object: ${workload}
        category: ImagePullFailed
        proof: Inferred
        statement: ${workload} cannot pull image ${subject.image} (${subject.reason}).${was}
        plain: ${workload.name} cannot start, because its software cannot be downloaded.
        cite: [state, failures, changed]
        nextSteps:
          - {description: Read the pull error., command: "kubectl -n ${ns} describe ${pod}"}
    unusable:
      conclude:
        object: ${workload}
        category: ImageInvalid
        statement: >-
          ${workload} cannot use image ${subject.image}: ${subject.reason == 'InvalidImageName' ? 'the name is invalid'
          : 'it is not on the node, and imagePullPolicy is Never'}.${was}
        plain: ${workload.name} cannot start, because it names its software in a way that cannot work.
        cite: [state, image, changed]
        nextSteps: &correct
          - when: any(changed)
            description: Return to ${changed[0].from}.
            command: kubectl -n ${ns} rollout undo ${workload} --to-revision=${workload.goodRevision}
          - description: Set the image that was meant.
            command: kubectl -n ${ns} set image ${workload} ${subject.name}=IMAGE
        fix: &rollback {when: any(changed), action: Rollback, target: "${workload}", revision: "${workload.goodRevision}"}
    absent:
      conclude:
        object: ${workload}
        category: ImageNotFound
        statement: ${workload} asks for image ${subject.image}, and that tag was not found in the registry.${was}
        plain: ${workload.name} cannot start, because the version that it asks for does not exist.
        since: pod.created
        cite: [failures.matching(signatures.absent), changed, image]
        nextSteps: *correct
        fix: *rollback
    registry-unknown:
      conclude:
        object: ${workload}
        category: RegistryUnresolvable
        statement: >-
          ${workload} cannot pull image ${subject.image}, because the registry's name does not resolve in DNS
          (${capture(said, signatures.dns).why}).${was}
        plain: ${workload.name} cannot start, because the server that should hold its software cannot be found.
        cite: [failures.matching(signatures.dns), changed, image]
        nextSteps: *correct
        fix: *rollback
    denied:
      let:
        unretrieved: capture(pod.events, signatures.noSecret).names
        credentials: >-
          unretrieved != '' ? 'The kubelet cannot find its image pull secret ' + unretrieved : any(pod.pullSecrets) ?
          'The credentials in ' + say(pod.pullSecrets) + ' are not accepted' : 'The pod has no image pull secret'
      conclude:
        object: ${workload}
        category: ImagePullDenied
        statement: >-
          The registry denied ${workload} image ${subject.image} (${capture(said, signatures.denied).why}).
          ${credentials}; registries answer the same for a repository that does not exist.${was}
        plain: ${workload.name} cannot start, because it is not allowed to download its software.
        cite: [failures.matching(signatures.denied), pod.events.matching(signatures.noSecret), changed, image]
        nextSteps:
          - description: Check the repository's name, then create a pull secret and list it in imagePullSecrets.
            command: kubectl -n ${ns} create secret docker-registry NAME --from-file=.dockerconfigjson=FILE
    unreachable:
      conclude:
        object: ${workload}
        category: RegistryUnavailable
        statement: >-
          ${workload} cannot pull image ${subject.image} from its registry on ${pod.node}: ${capture(said,
          signatures.refused).why}.${was}
        plain: ${workload.name} cannot start, because downloading its software fails.
        cite: [failures.matching(signatures.refused), changed, image]
        nextSteps:
          - description: Check the registry from ${pod.node}, or pull through a mirror.
