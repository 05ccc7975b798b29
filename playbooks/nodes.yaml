apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: node-unhealthy
spec:
  description: A node is not ready, under pressure, or cordoned.
  alerts:
    - KubeNodeNotReady
    - KubeNodeUnreachable
    - KubeNodePressure
    - KubeNodeReadinessFlapping
    - KubeNodeEviction
    - KubeletDown
    - KubeletPlegDurationHigh
    - KubeletPodStartUpLatencyHigh
    - KubeletTooManyPods
  appliesTo:
    kind: Node
    when: any(notReady) || any(ailments) || subject.cordoned
  signatures:
    runtime: '(?i)container runtime (is down|status check|not ready)|PLEG is not healthy|containerd|cri-o'
  let:
    notReady: subject.conditions.filter(c, c.type == 'Ready' && c.status != 'True')
    ailments: >-
      subject.conditions.filter(c, c.status == 'True' && c.type.matches('Pressure$|Unavailable$|Deadlock$|Readonly'))
    affected: clause(' It runs ', subject.workloads, '.')
  entrypoint: state
  steps:
    state:
      next:
        - {when: "notReady.exists(c, c.status == 'Unknown')", goto: silent}
        - {when: any(notReady.matching(signatures.runtime)), goto: runtime}
        - {when: any(notReady), goto: not-ready}
        - {when: any(ailments), goto: pressure}
      conclude:
        role: Symptom
        object: ${subject}
        category: NodeCordoned
        proof: Background
        statement: ${subject} is cordoned, and takes no new pods.
        cite: ["field(subject, 'spec.unschedulable')"]
    silent:
      conclude:
        object: ${subject}
        category: KubeletDown
        proof: Latent
        statement: >-
          The kubelet on ${subject} stopped reporting at ${time(notReady[0].since)}, so the node is NotReady. The
          kubelet or the machine is down, or cut off.${affected}
        plain: The machine ${subject.name} has stopped answering.
        since: notReady[0].since
        cite: [notReady]
        nextSteps:
          - {description: "On the machine, check the kubelet.", command: systemctl status kubelet}
          - &drain {description: Move its pods elsewhere., command: "kubectl drain ${subject.name} --ignore-daemonsets"}
    runtime:
      conclude:
        object: ${subject}
        category: ContainerRuntimeDown
        proof: Latent
        statement: >-
          ${subject} is NotReady since ${time(notReady[0].since)}, because its container runtime fails
          (${notReady[0].message}).${affected}
        plain: The machine ${subject.name} cannot run containers.
        since: notReady[0].since
        cite: [notReady, subject.events.matching(signatures.runtime)]
        nextSteps:
          - {description: "On the machine, check the container runtime.", command: systemctl status containerd}
          - *drain
    not-ready:
      conclude:
        object: ${subject}
        category: NodeNotReady
        proof: Latent
        statement: "${subject} is NotReady since ${time(notReady[0].since)}: ${notReady[0].message}.${affected}"
        plain: The machine ${subject.name} is not working.
        since: notReady[0].since
        cite: [notReady]
        nextSteps: [*drain]
    pressure:
      conclude:
        object: ${subject}
        category: NodePressure
        proof: Latent
        statement: >-
          ${subject} has ${ailments.map(c, c.type)} since ${time(ailments[0].since)}: ${ailments[0].message}.${affected}
        plain: The machine ${subject.name} is short of memory, disk or network.
        since: ailments[0].since
        cite: [ailments]
        nextSteps:
          - {description: See what fills the node., command: "kubectl describe ${subject}"}
