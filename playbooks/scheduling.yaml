apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: unschedulable
spec:
  description: The scheduler finds no node for a pod, or no scheduler looks at it.
  alerts: [KubePodNotReady, KubeDaemonSetNotScheduled]
  appliesTo:
    kind: Pod
    when: subject.node == '' && subject.phase == 'Pending' && subject.deleting == 0
  signatures:
    claim: 'persistentvolumeclaim|PersistentVolumeClaims|find available persistent volumes'
    selector: "didn't match (Pod's )?node (affinity|selector)"
    taint: '(untolerated taint|had taints?) ?(?P<taint>\{[^}]*\})?'
    volumeZone: 'volume node affinity|PersistentVolume.s node affinity|no available volume zone'
  let:
    fit: subject.scheduling
    verdicts: >-
      subject.events.filter(e, e.reason == 'FailedScheduling').take(1) + subject.conditions.filter(c, c.type ==
      'PodScheduled' && c.status == 'False' && c.message != '')
    # What follows "preemption" repeats the counts for another question.
    verdict: "any(verdicts) ? verdicts[0].message.split(' preemption:')[0].split(' no new claims')[0] : ''"
    changed: workload.changes.filter(c, c.recent)
    was: "clause(' The last change: ', changed, '.')"
    spec: workload.podField
    defaulted: >-
      short.exists(r, subject.defaulted.matches(r.name + '[\\w, -]* request')) ? ' That request is the default of ' + (any(digest.limitRanges) ?
      say(digest.limitRanges) : 'a LimitRange') + '.' : ''
    short: fit.resources.filter(r, verdict.contains('Insufficient ' + r.name))
    claims: subject.references.filter(r, r.kind == 'PersistentVolumeClaim').map(r, r.ref)
    # Without the right to read nodes, the scheduler's word is all there is.
    saidUnmatched: verdict.matches(signatures.selector) && !verdict.matches('Insufficient|unschedulable|taint')
  entrypoint: why
  steps:
    why:
      description: Go through the scheduler's filters in the order in which they narrow the nodes down.
      next:
        - {when: any(fit.gates), goto: gated}
        - {when: "verdict == '' && !subject.conditions.exists(c, c.type == 'PodScheduled')", goto: unseen}
        - {when: "verdict.contains('ReadWriteOncePod')", goto: claim-in-use}
        - {when: verdict.matches(signatures.claim), goto: waiting}
        - {when: "fit.nodeSelector != '' && (fit.nodes > 0 ? fit.selected == 0 : saidUnmatched)", goto: selector}
        - {when: "fit.nodeAffinity != '' && (fit.nodes > 0 ? fit.matching == 0 : saidUnmatched)", goto: affinity}
        - {when: fit.open == 0 && any(fit.unhealthy), goto: waiting}
        - {when: fit.open == 0 && any(fit.cordoned), goto: cordoned}
        - {when: fit.open == 0 && any(fit.tainted), goto: tainted}
        - {when: "short.exists(r, r.neverFits)", goto: too-large}
        - {when: "verdict.contains('anti-affinity')", goto: anti-affinity}
        - {when: "verdict.contains('pod affinity')", goto: pod-affinity}
        - {when: "verdict.contains('topology spread')", goto: spread}
        - {when: "verdict.contains('free ports')", goto: host-port}
        - {when: verdict.matches(signatures.volumeZone), goto: volume-zone}
        - {when: "any(short) || verdict.contains('Too many pods')", goto: no-room}
        - when: fit.nodes == 0 && verdict.matches(signatures.taint) && !verdict.contains('kubernetes.io/')
          goto: tainted
        - {goto: waiting}
    waiting:
      conclude:
        role: Symptom
        object: ${workload}
        category: Unschedulable
        statement: "A pod of ${workload} cannot be scheduled: ${verdict}"
        since: subject.created
        blames: fit.unhealthy + claims
        cite: [verdicts, "field(subject, 'status.conditions[PodScheduled]')"]
        nextSteps:
          - {description: Compare the pod with the nodes., command: "kubectl -n ${ns} describe ${subject}"}
    claim-in-use:
      conclude:
        object: ${workload}
        category: ClaimInUse
        statement: >-
          A pod of ${workload} cannot be scheduled, because ${claims} has access mode ReadWriteOncePod and another pod
          uses it.${was}
        plain: ${workload.name} cannot start every copy, because its disk may be used by only one at a time.
        since: subject.created
        cite: [verdicts.take(1), "claims.map(c, field(c, 'spec.accessModes'))"]
        nextSteps:
          - description: Run one replica with the Recreate strategy, or give each pod a claim of its own.
            command: kubectl -n ${ns} edit ${workload}
    gated:
      conclude:
        object: ${workload}
        category: SchedulingGated
        proof: Inferred
        statement: >-
          The pods of ${workload} are held by the scheduling gate ${fit.gates}, which nothing has removed for
          ${subject.age}s.
        plain: ${workload.name} is waiting for a go-ahead that has not come.
        cite: ["field(subject, 'spec.schedulingGates')"]
        nextSteps:
          - description: Check the controller that should lift the gate.
    unseen:
      next:
        - {when: subject.age < 20, goto: too-soon}
        - {when: "fit.scheduler != 'default-scheduler'", goto: other-scheduler}
      conclude:
        object: Scheduler/default-scheduler
        category: SchedulerDown
        proof: Inferred
        statement: >-
          The kube-scheduler (default-scheduler) is not running or not leading: a pod of ${workload} has waited
          ${subject.age}s with no node, no PodScheduled condition and no scheduling event.
        plain: New pods cannot start, because the part of the cluster that assigns them to machines is not working.
        since: subject.created
        cite: ["field(subject, 'status')", "field(subject, 'metadata.creationTimestamp')"]
        openChecks: [The control plane cannot be read from here.]
        nextSteps:
          - {description: Check the scheduler and its lease., command: kubectl -n kube-system get lease kube-scheduler -o yaml}
    too-soon:
      description: The scheduler may not have got to it yet.
    other-scheduler:
      conclude:
        object: ${workload}
        category: SchedulerUnknown
        statement: >-
          ${workload} sets schedulerName ${fit.scheduler}, and no scheduler of that name has looked at its pod in
          ${subject.age}s.${was}
        plain: ${workload.name} cannot start, because it waits for a scheduler that is not running.
        cite: ["field(workload, spec + '.schedulerName')", "field(subject, 'status.phase')", changed]
        nextSteps: &edit
          - when: any(changed)
            description: Roll back the last change.
            command: kubectl -n ${ns} rollout undo ${workload} --to-revision=${workload.goodRevision}
          - {description: Change the pod template., command: "kubectl -n ${ns} edit ${workload}"}
        fix: &rollback {when: any(changed), action: Rollback, target: "${workload}", revision: "${workload.goodRevision}"}
    selector:
      conclude:
        object: ${workload}
        category: NodeSelectorUnmatched
        statement: >-
          ${workload} has the nodeSelector ${fit.nodeSelector}, and no node that takes pods has those labels.${was}
        plain: ${workload.name} cannot start, because it asks for a kind of machine that the cluster does not have.
        since: subject.created
        cite: [verdicts.take(1), "field(workload, spec + '.nodeSelector')", changed]
        nextSteps: &labels
          - description: Compare with the nodes' labels, then label a node or change the pod template.
            command: kubectl get nodes --show-labels
        fix: *rollback
    affinity:
      conclude:
        object: ${workload}
        category: NodeAffinityUnmatched
        statement: >-
          ${workload} requires the node affinity ${fit.nodeAffinity}, and no node that takes pods satisfies it.${was}
        plain: ${workload.name} cannot start, because it asks for a kind of machine that the cluster does not have.
        since: subject.created
        cite: &placed [verdicts.take(1), "field(workload, spec + '.affinity')", changed]
        nextSteps: *labels
        fix: *rollback
    cordoned:
      conclude:
        object: ${fit.cordoned[0]}
        category: NodeCordoned
        statement: >-
          Every node that ${workload} could run on${clause(' (nodeSelector ', fit.nodeSelector, ')')} is
          cordoned${any(fit.tainted) ? ' or tainted' : ''}: ${fit.cordoned}.
        plain: ${workload.name} cannot start, because the machines that it could use are closed to new work.
        since: subject.created
        cite: [verdicts.take(1), "fit.cordoned.map(n, field(n, 'spec.unschedulable'))"]
        nextSteps:
          - description: If its maintenance is over, open the node.
            command: kubectl uncordon ${nameOf(fit.cordoned[0])}
    tainted:
      conclude:
        object: ${workload}
        category: TaintNotTolerated
        statement: >-
          ${workload} has no toleration for the taint ${any(fit.taints) ? say(fit.taints) : capture(verdict,
          signatures.taint).taint}, which every node that it could run on has${clause(': ', fit.tainted, '')}.${was}
        plain: ${workload.name} cannot start, because the machines that it could use are reserved for something else.
        since: subject.created
        cite: [verdicts.take(1), "fit.tainted.map(n, field(n, 'spec.taints'))", changed]
        nextSteps:
          - description: Add the toleration, or remove the taint from a node.
            command: kubectl -n ${ns} edit ${workload}
    too-large:
      let:
        need: short.filter(r, r.neverFits)[0]
      conclude:
        object: ${workload}
        category: RequestTooLarge
        statement: >-
          Each pod of ${workload} requests ${need.requested} ${need.name}, more than any node has; the largest can
          allocate ${need.largest}.${defaulted}${was}
        plain: ${workload.name} cannot start, because it asks for more than any machine has.
        since: subject.created
        cite: &sized [verdicts.take(1), "subject.containers.map(c, field(workload, c.field + '.resources'))", changed]
        nextSteps: *edit
        fix: *rollback
    no-room:
      conclude:
        object: ${workload}
        category: InsufficientCapacity
        statement: >-
          No node has room for a pod of ${workload}${clause(', which requests ', short.map(r, r.requested + ' ' + r.name
          + clause(' (at most ', r.mostFree, ' is free)')), '')}: ${verdict}${defaulted}${was}
        plain: ${workload.name} cannot start, because the cluster is too full for it.
        since: subject.created
        blames: fit.unhealthy
        cite: *sized
        nextSteps:
          - {description: "Add a node, or lower the requests.", command: "kubectl -n ${ns} edit ${workload}"}
          - {when: any(fit.cordoned), description: "Or open the cordoned ${fit.cordoned}."}
    anti-affinity:
      conclude:
        object: ${workload}
        category: AntiAffinityConflict
        statement: >-
          Required pod anti-affinity${clause(' (', fit.antiAffinity, ')')} leaves no node for a pod of ${workload},
          which wants ${workload.desired} replicas: ${verdict}${was}
        plain: ${workload.name} cannot start every copy, because it must keep away from pods that are on every machine.
        since: subject.created
        blames: fit.unhealthy
        cite: *placed
        nextSteps:
          - {description: "Make the rule preferred, or add nodes.", command: "kubectl -n ${ns} edit ${workload}"}
    pod-affinity:
      conclude:
        object: ${workload}
        category: PodAffinityUnmatched
        statement: >-
          ${workload} has the required pod affinity ${fit.podAffinity}, and no usable node has such a pod.${was}
        plain: ${workload.name} cannot start, because it must run beside something that is not running.
        cite: *placed
        nextSteps: *edit
    spread:
      conclude:
        object: ${workload}
        category: TopologySpreadUnmet
        statement: "The topology spread constraint of ${workload} (${fit.spread}) cannot be met: ${verdict}${was}"
        plain: ${workload.name} cannot start every copy, because they cannot be spread as evenly as it demands.
        blames: fit.unhealthy
        cite: [verdicts.take(1), "field(workload, spec + '.topologySpreadConstraints')", changed]
        nextSteps: *edit
    host-port:
      conclude:
        object: ${workload}
        category: HostPortTaken
        statement: >-
          ${workload} needs hostPort ${fit.hostPorts}, which is already in use on every node that it could run on.${was}
        plain: ${workload.name} cannot start, because a port that it needs is taken on every machine.
        cite: [verdicts.take(1), "subject.containers.map(c, field(workload, c.field + '.ports'))", changed]
        nextSteps: *edit
    volume-zone:
      conclude:
        object: ${(claims + [workload.ref])[0]}
        category: VolumeNodeAffinityConflict
        statement: >-
          The node affinity of the volume behind ${claims} ties it to a node or zone where ${workload} cannot run:
          ${verdict}
        plain: ${workload.name} cannot start, because its disk is somewhere that it cannot run.
        blames: fit.unhealthy
        cite: [verdicts.take(1)]
        nextSteps:
          - {description: Provide a node where the volume is., command: kubectl get persistentvolumes -o wide}
