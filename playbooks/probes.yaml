apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: probe-failure
spec:
  description: A probe keeps a container out of service, or has it restarted.
  alerts: [KubePodNotReady, KubePodCrashLooping]
  appliesTo:
    kind: Container
    when: >-
      (subject.crashing || (subject.state == 'running' && !subject.ready)) && !('OOMKilled' in subject.exitReasons) &&
      any(failing)
  signatures:
    protocol: '(?P<why>malformed HTTP (response|status code)|HTTP response to HTTPS client|first record does not look like a TLS|does not implement the grpc health|HTTP request to an HTTPS)'
    status: 'statuscode: (?P<code>\d+)'
    noCommand: 'executable file not found|[Nn]o such file or directory|: not found'
    slow: 'deadline exceeded|[Tt]imeout|timed out|did not complete'
  let:
    kills: subject.events.filter(e, e.reason == 'Killing').matching('failed \\w+ probe')
    # Nearly every pod fails a probe while it starts. One counts once it has had the container killed, or has outlasted
    # its allowance.
    failing: >-
      subject.probes.filter(p, subject.crashing ? p.killed : p.kind == (subject.started ? 'readiness' : 'startup') &&
      subject.runningFor >= p.allowance && (any(p.failures) || subject.runningFor > 3600))
    probe: failing[0]
    failure: >-
      any(probe.failures) ? probe.failures[0] : {'message': 'its events have expired', 'first': subject.crashingSince}
    code: capture(failure, signatures.status).code
    effect: >-
      probe.kind == 'readiness' ? 'the pod gets no traffic' : subject.crashing ? 'the kubelet keeps killing the
      container' : 'the container never counts as started'
    spec: field(workload, subject.field + '.' + probe.field)
    edited: workload.changes.filter(c, c.field.startsWith(subject.field + '.' + probe.field))
    released: workload.changes.filter(c, c.recent)
    changed: released + workload.configChanges
    was: "clause(' The last change: ', any(edited) ? edited : changed, '.')"
    listening: subject.listeners.filter(l, l.port == probe.port)
    unreadySince: pod.conditions.filter(c, c.type == 'Ready').map(c, c.since)
  entrypoint: why
  steps:
    why:
      description: Compare the probe with what the container serves.
      next:
        - {when: any(probe.failures.matching(signatures.protocol)), goto: protocol}
        - {when: "code in ['401', '403', '404', '405']", goto: path}
        - {when: "probe.protocol == 'exec' && failure.message.matches(signatures.noCommand)", goto: command}
        - when: >-
            probe.protocol != 'exec' && code == '' && (any(subject.ports) || probe.port == 0) &&
            !pod.containers.exists(c, probe.port in c.ports || (c.name != subject.name && c.probes.exists(p, p.port ==
            probe.port)))
          goto: port
        - {when: "code == '' && any(listening) && listening.all(l, l.loopback)", goto: loopback}
        - when: >-
            probe.protocol == 'gRPC' && any(listening) && failure.message.contains('failed to connect service') &&
            !subject.crashing && !any(subject.logs.matching('(?i)grpc')) &&
            !unreadySince.exists(t, t > pod.created + 30)
          goto: not-grpc
        - when: >-
            workload.calls.exists(c, c.errors.exists(e, e.pod == pod.name && (e.ongoing || e.level in ['error',
            'fatal']))) || subject.errors.exists(e, e.level in ['error', 'fatal'] && (e.ongoing || !subject.crashing))
          goto: unhealthy
        - {when: "failure.message.matches(signatures.slow) && any(edited.matching('timeoutSeconds'))", goto: too-impatient}
        - {when: "subject.crashing && code == '' && subject.lastRunSeconds <= probe.allowance + 60", goto: too-early}
        - when: "!subject.crashing && unreadySince.exists(t, t > digest.now - subject.runningFor + 5)"
          goto: wedged
        - {when: any(changed), goto: since-change}
        - {goto: unhealthy}
    protocol:
      conclude:
        object: ${workload}
        category: ProbeWrongProtocol
        statement: >-
          The ${probe.kind} probe of ${workload} speaks ${probe.protocol} to port ${probe.port}, which answers in
          another protocol (${capture(probe.failures, signatures.protocol).why}), so ${effect}.${was}
        plain: ${workload.name} is taken for broken, because its health check speaks the wrong language.
        since: failure.first
        cite: [probe.failures.matching(signatures.protocol), spec, edited]
        nextSteps: &correct
          - when: any(edited)
            description: Roll back the change to the probe.
            command: kubectl -n ${ns} rollout undo ${workload} --to-revision=${workload.goodRevision}
          - description: Correct the ${probe.field} of container ${subject.name}.
            command: kubectl -n ${ns} edit ${workload}
        fix: &rollback {when: any(edited), action: Rollback, target: "${workload}", revision: "${workload.goodRevision}"}
    not-grpc:
      conclude:
        object: ${workload}
        category: ProbeWrongProtocol
        proof: Inferred
        statement: >-
          The ${probe.kind} probe of ${workload} speaks gRPC to port ${probe.port}. The container listens there, but has
          never answered in gRPC, so ${effect}.${was}
        plain: ${workload.name} is taken for broken, because its health check speaks the wrong language.
        since: failure.first
        cite: [failure, listening, spec, edited]
        nextSteps: *correct
        fix: *rollback
    path:
      conclude:
        object: ${workload}
        category: ProbeWrongPath
        statement: >-
          The ${probe.kind} probe of ${workload} asks for path ${probe.path} on port ${probe.port} and gets HTTP
          ${code}, so ${effect}.${was}
        plain: ${workload.name} is taken for broken, because its health check asks for a page that it does not serve.
        since: failure.first
        cite: [failure, spec, edited]
        nextSteps: *correct
        fix: *rollback
    command:
      conclude:
        object: ${workload}
        category: ProbeCommandFails
        proof: Inferred
        statement: >-
          The ${probe.kind} probe of ${workload} runs ${probe.path}, which needs a program or file that is not found, so
          ${effect}: ${ending(failure)}${was}
        plain: ${workload.name} is taken for broken, because its health check cannot run.
        cite: [failure, spec, edited]
        nextSteps: *correct
        fix: *rollback
    port:
      conclude:
        object: ${workload}
        category: ProbeWrongPort
        statement: >-
          The ${probe.kind} probe of ${workload} calls port ${probe.portName}, but container ${subject.name}
          ${any(subject.listeners) ? 'listens on' : 'declares'} ${any(subject.ports) ? 'port ' + say(subject.ports) :
          'no port of that name'}, so ${effect}.${was}
        plain: ${workload.name} is taken for broken, because its health check knocks at the wrong port.
        since: failure.first
        cite: [failure, spec, "any(subject.listeners) ? subject.listeners : [field(workload, subject.field + '.ports')]", edited]
        nextSteps: *correct
        fix:
          when: size(subject.ports) == 1
          action: Patch
          target: ${workload}
          field: >-
            ${subject.field}.${probe.field}.${probe.protocol == 'TCP' ? 'tcpSocket' : probe.protocol == 'gRPC' ? 'grpc'
            : 'httpGet'}.port
          value: ${subject.ports[0]}
    loopback:
      conclude:
        object: ${workload}
        category: ListensOnLoopback
        statement: >-
          Container ${subject.name} of ${workload} binds to ${listening[0].host}:${probe.port} (localhost only), so its
          ${probe.kind} probe cannot reach it at the pod's address, and ${effect}.${was}
        plain: ${workload.name} cannot be reached, because it accepts connections only from itself.
        since: failure.first
        cite: [listening, failure, changed]
        nextSteps:
          - {description: Make the program listen on 0.0.0.0., command: "kubectl -n ${ns} edit ${workload}"}
        fix: &undo {when: any(released), action: Rollback, target: "${workload}", revision: "${workload.goodRevision}"}
    too-early:
      conclude:
        object: ${workload}
        category: ProbeTooEarly
        proof: Inferred
        statement: >-
          The ${probe.kind} probe of ${workload} kills container ${subject.name} before it has started answering on port
          ${probe.portName}: it allows about ${probe.allowance}s (${probe.timing}, timeout ${probe.timeout}s).
          ${subject.restarts} restarts so far.${was}
        plain: ${workload.name} is restarted over and over, because it gets too little time to start.
        since: failure.first
        cite: [kills, failure, spec, changed, subject.lastWords.take(1)]
        nextSteps:
          - description: "Give it longer: add a startupProbe, or raise initialDelaySeconds."
            command: kubectl -n ${ns} edit ${workload}
          - &back
            when: any(released)
            description: Roll back the last change.
            command: kubectl -n ${ns} rollout undo ${workload} --to-revision=${workload.goodRevision}
        fix: *undo
    too-impatient:
      conclude:
        object: ${workload}
        category: ProbeTimeoutTooShort
        statement: >-
          The ${probe.kind} probe of ${workload} has a timeout of ${probe.timeout}s, which ends before container
          ${subject.name} answers, so ${effect}.${was}
        plain: ${workload.name} is taken for broken, because its health check does not wait long enough.
        cite: [failure, edited]
        nextSteps: *correct
        fix: *rollback
    wedged:
      conclude:
        object: ${workload}
        category: PodWedged
        proof: Inferred
        statement: >-
          ${pod} of ${workload} was ready, and has failed its readiness probe since ${time(unreadySince[0])} with no
          error in its log: ${ending(failure)}. ${workload.ready} of ${workload.desired} pods are ready.
        plain: One copy of ${workload.name} has stopped answering, and nothing restarts it.
        since: unreadySince[0]
        blames: "[pod.node] + workload.callees"
        cite: [failure, "field(pod, 'status.conditions[Ready]')"]
        openChecks: [Why the process hangs is not known. Take a thread dump before replacing it if you need to know.]
        nextSteps:
          - {description: Replace the pod., command: "kubectl -n ${ns} delete ${pod}"}
        fix: {action: ReplacePod, target: "${pod}"}
    since-change:
      conclude:
        object: ${workload}
        category: ProbeFailsSinceChange
        proof: Inferred
        statement: >-
          The ${probe.kind} probe of ${workload} fails on port ${probe.portName}, so ${effect}:
          ${ending(failure)}.${was}
        plain: ${workload.name} has failed its health check since it was last changed.
        since: failure.first
        blames: "[pod.node] + workload.callees"
        cite: [failure, changed]
        nextSteps: [*back]
        fix: *undo
    unhealthy:
      conclude:
        role: Symptom
        object: ${workload}
        category: ProbeFails
        statement: "The ${probe.kind} probe of ${workload} fails, so ${effect}: ${ending(failure)}"
        since: failure.first
        blames: "[pod.node] + workload.callees"
        cite: [failure, spec]
        nextSteps:
          - {description: Read the container's log., command: "kubectl -n ${ns} logs ${pod.name} -c ${subject.name}"}
---
apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: readiness-gate
spec:
  description: A pod's containers are ready, but a readiness gate keeps it out of service.
  alerts: [KubePodNotReady]
  appliesTo:
    kind: Pod
    when: subject.deleting == 0 && subject.age > 60 && any(gated)
  let:
    gated: subject.conditions.filter(c, c.type == 'Ready' && c.reason == 'ReadinessGatesNotReady')
  entrypoint: gated
  steps:
    gated:
      conclude:
        object: ${workload}
        category: ReadinessGateUnmet
        proof: Inferred
        statement: "The containers of ${workload} are ready, but a readiness gate is not met: ${gated[0].message}"
        plain: ${workload.name} gets no traffic, because it waits for a go-ahead that has not come.
        since: gated[0].since
        cite: [gated, "field(subject, 'spec.readinessGates')"]
        nextSteps:
          - description: Check the controller that sets that condition, often a load balancer's.
