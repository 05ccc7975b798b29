apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: out-of-memory
spec:
  description: A container is killed for using more memory than its limit.
  alerts: [KubePodCrashLooping]
  appliesTo:
    kind: Container
    when: "'OOMKilled' in subject.exitReasons && (subject.crashing || subject.exitAt > digest.since)"
  let:
    lowered: >-
      workload.changes.filter(c, c.field == subject.field + '.resources.limits.memory' && c.recent && c.from != '' &&
      quantity(c.to) < quantity(c.from))
    released: workload.changes.filter(c, c.recent)
    changed: released + workload.configChanges
    exit: "field(pod, subject.statusField + (subject.state == 'terminated' ? '.state' : '.lastState'))"
    limit: field(workload, subject.field + '.resources')
    defaulted: pod.defaulted.matches('memory[\\w, -]* limit for (init )?container ' + subject.name + '(;|$)')
    where: >-
      subject.limits.memory == '' ? 'with no memory limit, so its node ran out' : 'at its memory limit of ' +
      subject.limits.memory + (defaulted ? ', the default of ' + (any(digest.limitRanges) ? say(digest.limitRanges) :
      'a LimitRange') : '')
  entrypoint: limit
  steps:
    limit:
      description: Compare the limit with the previous revision's.
      next:
        - {when: "!subject.crashing", goto: over}
        - {when: any(lowered), goto: lowered}
        - {when: "!any(changed)", ask: "Does the memory of ${workload} climb steadily between restarts?", goto: leak}
      conclude:
        object: ${workload}
        category: OutOfMemory
        statement: >-
          Container ${subject.name} of ${workload} is OOMKilled ${where} (${subject.restarts} restarts).${clause(' The
          last change: ', changed, '.')}
        plain: ${workload.name} keeps being stopped, because it needs more memory than it is given.
        since: subject.crashingSince
        cite: [exit, limit, changed]
        nextSteps:
          - when: any(released)
            description: Roll back the change.
            command: kubectl -n ${ns} rollout undo ${workload} --to-revision=${workload.goodRevision}
          - &raise
            description: Raise the limit.
            command: kubectl -n ${ns} set resources ${workload} -c ${subject.name} --limits=memory=SIZE
        fix: {when: any(released), action: Rollback, target: "${workload}", revision: "${workload.goodRevision}"}
    lowered:
      conclude:
        object: ${workload}
        category: MemoryLimitLowered
        statement: >-
          Container ${subject.name} of ${workload} is OOMKilled since its memory limit was lowered from
          ${lowered[0].from} to ${lowered[0].to} in ${lowered[0].release} (${subject.restarts} restarts).
        plain: ${workload.name} keeps being stopped, because its memory was set to less than it needs.
        since: lowered[0].at
        cite: [exit, lowered]
        nextSteps:
          - description: Restore the limit.
            command: kubectl -n ${ns} set resources ${workload} -c ${subject.name} --limits=memory=${lowered[0].from}
        fix: {action: Patch, target: "${workload}", field: "${lowered[0].field}", value: "${lowered[0].from}"}
    leak:
      conclude:
        object: ${workload}
        category: MemoryLeak
        proof: Inferred
        statement: The memory of container ${subject.name} of ${workload} climbs until it is OOMKilled ${where}.
        plain: ${workload.name} uses more and more memory until it is stopped.
        cite: [exit, limit]
        nextSteps:
          - description: Take a heap profile. A higher limit only delays the next kill.
    over:
      conclude:
        object: ${workload}
        category: OutOfMemory
        statement: >-
          This is over: container ${subject.name} of ${workload} was OOMKilled ${where} at ${time(subject.exitAt)}, and
          has run since its restart (${subject.restarts} in all).
        plain: ${workload.name} ran out of memory and was restarted. It is running again.
        since: subject.exitAt
        until: digest.now - subject.runningFor
        cite: [exit, limit]
        nextSteps: [*raise]
---
apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: eviction
spec:
  description: The kubelet has evicted or rejected a pod.
  appliesTo:
    kind: Pod
    when: >-
      subject.phase in ['Failed', 'Succeeded'] && (subject.reason != '' || any(evictions)) && (!subject.replaced || at >
      digest.since)
  signatures:
    own: '(?i)usage of EmptyDir volume|exceeds the (total )?limit|exceeded its local ephemeral storage limit'
    node: 'low on resource|node had condition'
  let:
    evictions: subject.events.filter(e, e.reason == 'Evicted')
    said: evictions + [subject]
    why: "subject.message != '' ? subject.message : say(evictions)"
    at: >-
      (evictions.map(e, e.last) + subject.conditions.filter(c, c.type == 'Ready').map(c, c.since) +
      [subject.created]).filter(t, t > 0)[0]
    # A replacement that is ready may only be on its way to the same end.
    until: >-
      subject.replaced && (workload.desired == 0 || workload.pods.exists(p, p.ready && p.age > 2 * (at -
      subject.created)) || digest.now - at > 600) ? at : 0
    tense: "until > 0 ? 'This is over: a pod' : 'A pod'"
    proof: "[evictions, field(subject, 'status.message')]"
  entrypoint: why
  steps:
    why:
      next:
        - {when: any(said.matching(signatures.own)), goto: own-limit}
        - {when: any(said.matching(signatures.node)), goto: node-pressure}
        - {when: "!subject.replaced", goto: rejected}
    own-limit:
      conclude:
        object: ${workload}
        category: EphemeralStorageExceeded
        statement: "${tense} of ${workload} was evicted for writing more than its ephemeral storage limit: ${why}"
        plain: ${workload.name} was stopped for writing more temporary data than it may.
        since: at
        until: until
        cite: [proof]
        nextSteps:
          - description: Raise the limit or the volume's sizeLimit, or write to a volume claim.
            command: kubectl -n ${ns} edit ${workload}
    node-pressure:
      conclude:
        object: ${subject.node}
        category: NodePressure
        statement: "${tense} of ${workload} was evicted from ${subject.node}: ${why}"
        plain: ${workload.name} was stopped because its machine ran short of memory or disk.
        since: at
        until: until
        cite: [proof]
        nextSteps:
          - description: See what fills the node, and give the pod requests that match its use.
            command: kubectl describe ${subject.node}
    rejected:
      conclude:
        role: Symptom
        object: ${workload}
        category: PodStopped
        statement: "A pod of ${workload} was stopped on ${subject.node} (${subject.reason}): ${why}"
        blames: subject.node
        cite: [proof]
