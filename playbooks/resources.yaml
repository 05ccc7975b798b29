apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: custom-resource
spec:
  description: A custom resource's conditions say that it fails.
  appliesTo:
    kind: Resource
    when: >-
      subject.deleting == 0 && (any(failing) || subject.health.matches(signatures.unhealthy) ||
      (subject.health.matches('(?i)^pending$') && subject.message.matches(signatures.trouble)))
  signatures:
    wanted: '^(Ready|Available|Healthy|Synced|Reconciled|Succeeded|Accepted|Programmed|Released)$'
    unwanted: '^(Stalled|Degraded|Failed|Denied|InvalidSpec)$|Error$'
    trouble: '(?i)\b(error|failed|unable to|not found|denied)\b'
    unhealthy: '(?i)^(degraded|failed|errored|error|invalid|missing)$'
  let:
    failing: >-
      subject.conditions.filter(c, c.status == 'False' ? c.type.matches(signatures.wanted) : c.status != 'Unknown' &&
      c.type.matches(signatures.unwanted))
    said: failing.filter(c, c.message != '') + failing
    # A condition often leaves the reason to an event.
    warnings: >-
      subject.events.filter(e, e.warning && e.message != subject.message && !said.exists(c, c.message ==
      e.message)).take(1)
  entrypoint: report
  steps:
    report:
      description: What it owns or refers to explains it, if that fails too.
      conclude:
        object: ${subject}
        category: ResourceNotReady
        proof: Inferred
        statement: >-
          ${subject} ${any(failing) ? 'has ' + said[0].type + '=' + said[0].status + clause(' (', said[0].reason, ')') :
          'is ' + subject.health}${clause(': ', any(failing) ? said[0].message : subject.message, '')}${clause(' Its last warning: ', warnings, '')}
        plain: The controller of ${subject.kind} ${subject.name} reports that it is not working.
        since: "any(failing) ? said[0].since : 0"
        blames: subject.owns + subject.refersTo
        cite: ["any(failing) ? said : [field(subject, 'status')]", "subject.events.filter(e, e.warning).take(1)"]
        nextSteps:
          - {description: Read its status and its controller's log., command: "kubectl -n ${ns} describe ${subject}"}
---
apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: stuck-deletion
spec:
  description: An object is not deleted, because a finalizer stays on it.
  entrypoint: held
  steps:
    held:
      let:
        users: "subject.kind == 'PersistentVolumeClaim' ? subject.users : []"
      conclude:
        object: ${subject}
        category: StuckOnFinalizer
        statement: >-
          ${subject} has been Terminating since ${time(subject.deleting)}, held by the finalizer
          ${subject.finalizers}.${clause(' It is still mounted by ', users, '.')}
        plain: ${subject.name} cannot be deleted, because a clean-up step has not finished.
        since: subject.deleting
        cite: ["field(subject, 'metadata.finalizers')", "field(subject, 'metadata.deletionTimestamp')"]
        nextSteps:
          - description: >-
              Check the controller that owns the finalizer. Remove it by hand only if that controller is gone.
            command: kubectl -n ${ns} edit ${subject}
---
apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: stuck-pod
spec:
  description: A pod stays Terminating.
  appliesTo:
    kind: Pod
    when: subject.deleting > 0 && subject.deleting < digest.now - 30
  entrypoint: why
  steps:
    why:
      next:
        - {when: any(subject.finalizers), playbook: stuck-deletion}
      conclude:
        role: Symptom
        object: ${workload}
        category: StuckTerminating
        statement: >-
          ${subject} should have ended at ${time(subject.deleting)}, and the kubelet on ${subject.node} has not
          confirmed it.
        since: subject.deleting
        blames: subject.node
        cite: ["field(subject, 'metadata.deletionTimestamp')"]
---
apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: stuck-workload
spec:
  description: A workload stays Terminating.
  appliesTo:
    kind: Workload
    when: subject.kind != 'Pod' && subject.deleting > 0 && subject.deleting < digest.now - 30 && any(subject.finalizers)
  entrypoint: held
  steps:
    held: {next: [{playbook: stuck-deletion}]}
---
apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: stuck-service
spec:
  description: A Service stays Terminating.
  appliesTo:
    kind: Service
    when: subject.deleting > 0 && subject.deleting < digest.now - 30 && any(subject.finalizers)
  entrypoint: held
  steps:
    held: {next: [{playbook: stuck-deletion}]}
---
apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: stuck-claim
spec:
  description: A volume claim stays Terminating.
  appliesTo:
    kind: PersistentVolumeClaim
    when: subject.deleting > 0 && subject.deleting < digest.now - 30 && any(subject.finalizers)
  entrypoint: held
  steps:
    held: {next: [{playbook: stuck-deletion}]}
---
apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: stuck-resource
spec:
  description: A custom resource or a ConfigMap stays Terminating.
  appliesTo:
    kind: Resource
    when: subject.deleting > 0 && subject.deleting < digest.now - 30 && any(subject.finalizers)
  entrypoint: held
  steps:
    held: {next: [{playbook: stuck-deletion}]}
