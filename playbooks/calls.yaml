apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: failing-call
spec:
  description: A workload cannot use an address that it calls, or is refused there.
  appliesTo:
    kind: Call
    when: >-
      workload.desired + workload.existing + size(workload.errors) > 0 && (any(errors) || any(subject.deniedBy) ||
      (subject.scope == 'local' && (subject.readyEndpoints == 0 || !subject.portOffered)))
  signatures:
    unresolved: '(?i)no such host|\bENOTFOUND|EAI_AGAIN|UnknownHost|name resolution|service not known|(not|failed to) (resolve|translate)|resolution failed|bad address|host not found|NXDOMAIN|No address associated|getaddrinfo|gaierror|Unknown \w+ server host|UnresolvedAddress|No resolvable|dns error|lookup \S+ on \S+:53|Errno -[235]\b'
    unreachable: '(?i)connection (refused|reset|timed out|closed|error)|\bECONN|\bETIMEDOUT|\bE(HOST|NET)UNREACH|timed? ?out|deadline|unreachable|unavailable|no route to|(unable|failed|could not|cannot|can.t) ?(to )?connect|socket hang up|\bEOF\b|waiting for|no (healthy|live) upstream|link failure|ConnectException|could not be established|fetch failed|connection attempts? failed|closed the connection|\b(?-i:UF|UH|UC|UT|URX|NR)\b'
    serverError: '(?i)(HTTP|status\w*|code|returned|responded|answered)\W{0,3}(Error |code )?5\d\d\b|" 5\d\d |\b5\d\d (internal|server error|bad gateway|service unav|gateway)|code = (Internal|Unknown)'
    credentials: '(?i)authentication (failed|required)|WRONGPASS|\bNOAUTH\b|invalid (username-)?password|no password supplied|access denied for user|ACCESS_REFUSED|Unauthenticated|unauthorized|(HTTP|status\w*|code|returned|responded|answered)\W{0,3}(Error )?40[13]\b|\b403\W{1,3}(Client Error\W+)?Forbidden|password not allowed|Login failed for user|logon denied|Authorization Violation|not authori[sz]ed|requires authentication|unable to authenticate|without any password configured|\bNOPERM\b|InvalidAccessKeyId|SignatureDoesNotMatch|no pg_hba.conf entry|code = PermissionDenied'
    exhausted: '(?i)too many (clients|(open )?connections|requests)|connection slots|max number of clients|no more connections allowed|max_user_connections|maximum connections exceeded|(HTTP|status\w*)\W{0,3}(Error )?429\b|\bUO\b'
    readOnly: '(?i)read.only (transaction|replica|mode)|(?-i:READONLY)|read-only option|not ?(writable)?(primary|master)|(index|database is) read-only'
    expired: '(?i)certificate (has )?expired|CERT_HAS_EXPIRED|CertificateExpired'
    tls: '(?i)x509|certificate|PKIX|WRONG_VERSION_NUMBER|wrong version number|HTTP response to HTTPS client|(TLS|SSL) ?handshake|TLS_error|does not support SSL|SSL is not enabled|SSLException|remote error: tls|require_secure_transport'
    storeFull: 'OOM command not allowed|\bMISCONF\b|could not extend file|[Tt]able \S+ is full|out of memory storing object|database space exceeded|StorageFull'
    degraded: '(?i)NOREPLICAS|CLUSTERDOWN|MASTERDOWN|system is in recovery mode|NotEnoughReplicas'
    # Words that only a backend says. Others may well be about the program's own users.
    backend: '(?i)password authentication failed for|access denied for user|WRONGPASS|\bNOAUTH\b|too many (clients|connections)|connection slots|max number of clients|read.only transaction|against a read only replica|OOM command not allowed|\bMISCONF\b|NOREPLICAS|x509: cert|certificate verify failed'
    # The playbook application-error tells these.
    rbac: 'system:serviceaccount:\S+ cannot '
    secretSetting: '(?i)pass|token|secret|auth|cred|user|\bacl'
    inbound: '(?i)(request|call|connection|handshake error|attempt)s? from |from client|\bclient: \d'
    telemetry: '(?i)\b(traces?|spans|metrics|telemetry|otlp)\b.*\b(export|upload|flush)|\bexport\w*\b.*\b(traces?|spans|metrics)\b|statsd|profiler'
    slow: '(?i)deadline exceeded|timed? ?out|flags=\S*UT'
    refused: '(?i)connection refused|\bECONNREFUSED|flags=\S*UF'
    # A duration of a second or more.
    tookLong: '(?i)\bslow\b|\b(took|duration|latency|elapsed|in)(_ms\W{1,3}\d{4,}|\W{1,3}(\d{4,}(\.\d+)? ?ms|[1-9]\d*(\.\d+)? ?s(ec\w*)?\b))'
    noDatabase: '(?i)(database|role) \S+ does not exist|unknown database|DB index is out of range|NoSuchBucket|vhost \S+ not found'
    noPage: '(?i)(HTTP|status\w*)\W{0,3}(Error )?404\b'
  let:
    unready: workload.ready < workload.desired
    unplaced: >-
      subject.state == 'missing' ? subject.unplacedErrors.matching(signatures.unresolved) :
      subject.unplacedErrors.without(signatures.inbound).filter(e, unready || e.message.matches(signatures.backend) ||
      (e.level != 'warn' && !e.routine))
    # A few refusals that have always been there are the daily business of a caller that acts for its users.
    telling: >-
      errors.filter(e, unready || !e.routine || any(ownChanges + subject.calleeChanges) ||
      e.message.matches(signatures.backend))
    errors: >-
      (subject.errors + unplaced).without(signatures.rbac).filter(e, unready || !e.message.matches(signatures.telemetry))
    unresolved: errors.matching(signatures.unresolved)
    failed: unresolved + errors.matching(signatures.unreachable)
    first: (failed + errors)[0]
    calls: >-
      workload.ref + ' calls ' + (subject.scheme == 'https' ? 'https://' : '') + subject.address + clause(' (',
      subject.setting, ')')
    was: "clause(' The last change: ', subject.changes, '.')"
    ownChanges: workload.changes.filter(c, c.recent) + workload.configChanges
    # Of two sides that disagree, the one that changed last is at fault.
    calleeChangedLast: any(subject.calleeChanges) && ownChanges.all(c, c.at < subject.calleeChanges[0].at)
    callee: "size(subject.backends) == 1 ? subject.backends[0] : subject.service"
    calleeErrors: find(subject.backends).map(w, w.errors).flatten()
    since: "any(errors) ? errors[0].since : 0"
  entrypoint: address
  steps:
    address:
      description: Check the address against what exists, before the errors are read.
      next:
        - {when: any(subject.deniedBy), goto: denied}
        - {when: "subject.scope == 'local' && subject.state == 'missing'", goto: no-service}
        - {when: "subject.scope == 'local' && !subject.portOffered", goto: no-port}
        - {when: "subject.scope == 'local' && subject.state == 'present' && subject.readyEndpoints == 0", goto: down}
        - {when: "any(failed) && subject.absentPod != '' && any(subject.backends)", goto: no-pod}
        - {when: "any(unresolved) && subject.similar != ''", goto: wrong-host}
        - {when: "any(failed) && subject.scope == 'external' && subject.similar != ''", goto: stale-ip}
        - when: any(failed) && any(subject.changes) && subject.scope != 'local'
          goto: changed-address
        - {goto: answer}
    answer:
      description: >-
        The address is sound, so read how the call fails. If that tells nothing, ask what changed as it began.
      let:
        calleeSuspects: >-
          subject.calleeChanges.without('restartedAt$').filter(c, first.since >= c.at && first.since - c.at < 300)
        # Only a caller that fails alone points to itself.
        ownSuspects: >-
          any(subject.quietPeers) && !any(subject.failingPeers) ? ownChanges.filter(c, first.since >= c.at &&
          first.since - c.at < 300) : []
        impatience: >-
          ownChanges.filter(c, c.description.matches('(?i)time_?out') && !c.field.contains('Probe') && c.to != '' &&
          calleeSuspects.all(o, o.at < c.at) && first.since >= c.at && first.since - c.at < 300)
        services: find(subject.service)
        containers: find(subject.backends).map(w, w.pods.map(p, p.containers)).flatten().flatten()
        targets: services.map(s, s.ports.filter(p, subject.port in [0, p.port]).map(p, p.targetNumber)).flatten()
        listeners: containers.map(c, c.listeners).flatten()
        unheard: >-
          any(listeners) && any(targets) && !listeners.exists(l, l.port in targets) && !containers.exists(c, c.ready &&
          c.probes.exists(p, p.port in targets))
        delays: containers.map(c, c.logs.filter(l, l.ongoing && !l.routine)).flatten().matching(signatures.tookLong)
      next:
        - {when: any(telling.matching(signatures.exhausted)), goto: exhausted}
        - {when: any(errors.matching(signatures.readOnly)), goto: read-only}
        - {when: any(telling.matching(signatures.credentials)), goto: credentials}
        - {when: any(errors.matching(signatures.tls)), goto: tls}
        - {when: any(errors.matching(signatures.storeFull)), goto: store-full}
        - {when: any(errors.matching(signatures.degraded)), goto: degraded}
        - when: >-
            any(errors.matching(signatures.noDatabase)) || (any(ownChanges) &&
            subject.errors.matching(signatures.noPage).exists(e, !e.routine))
          goto: absent-data
        - {when: "!any(failed) && !any(subject.errors.matching(signatures.serverError))", goto: nothing}
        - {when: "subject.scope == 'namespace'", goto: other-namespace}
        - {when: "subject.scope == 'external'", goto: external}
        - {when: "subject.scope == 'loopback'", goto: loopback}
        - {when: "any(failed) && services.exists(s, s.externalName != '')", goto: external-name}
        - {when: "any(unresolved) && subject.state == 'present'", goto: dns}
        - {when: "any(unresolved) && any(subject.errors)", goto: no-service}
        - {when: any(failed.matching(signatures.refused)) && unheard, goto: listens-elsewhere}
        - {when: "any(services) && any(services[0].strays) && any(failed)", goto: failing}
        - {when: any(failed.matching(signatures.slow)) && any(impatience), goto: timeout-changed}
        - {when: any(calleeSuspects), goto: callee-changed}
        - {when: any(ownSuspects) && any(failed), goto: caller-changed}
        - {when: any(failed.matching(signatures.slow)) && any(delays), goto: callee-slow}
        - {goto: failing}
    external-name:
      next:
        - {when: any(unresolved), goto: dangling-name}
      conclude:
        role: Blocked
        object: ${workload}
        category: CauseOutsideNamespace
        statement: "${calls}, which stands for ${services[0].externalName}, and the call fails: ${first}"
        since: since
        cite: &alias [first, "field(subject.service, 'spec.externalName')", "services[0].changes"]
        openChecks: ["The trail leads to ${services[0].externalName}, which cannot be read from this namespace."]
    dangling-name:
      conclude:
        object: ${subject.service}
        category: ExternalNameUnresolvable
        proof: Inferred
        statement: >-
          ${calls}, an ExternalName Service for ${services[0].externalName}, and that name does not resolve:
          ${ending(first)}
        plain: ${workload.name} cannot reach ${subject.host}, which points to a name that cannot be found.
        since: since
        cite: *alias
        nextSteps:
          - {description: Correct externalName., command: "kubectl -n ${ns} edit ${subject.service}"}
    listens-elsewhere:
      conclude:
        object: "${any(subject.calleeChanges) ? subject.calleeChanges[0].object : subject.service}"
        category: ListensOnOtherPort
        proof: Inferred
        statement: >-
          ${subject.service} forwards to targetPort ${targets}, but ${callee} logs that it listens on port
          ${listeners[0].port}, so ${workload} is refused.${clause(' The last change: ', subject.calleeChanges, '.')}
        plain: ${workload.name} cannot reach ${subject.host}, whose traffic is sent to a port where nothing listens.
        since: since
        blames: subject.service
        cite: [listeners.take(1), first, "field(subject.service, 'spec.ports')", subject.calleeChanges]
        nextSteps:
          - description: Make the program's port and the Service's targetPort agree.
    timeout-changed:
      conclude:
        object: ${workload}
        category: TimeoutTooShort
        proof: Inferred
        statement: "The calls of ${workload} to ${subject.address} time out since this change: ${impatience}. ${ending(first)}"
        plain: ${workload.name} fails, because it no longer waits long enough for ${subject.host}.
        since: impatience[0].at
        blames: subject.service
        cite: [first, impatience]
        nextSteps:
          - {description: Restore the timeout., command: "kubectl -n ${ns} edit ${workload}"}
    callee-slow:
      conclude:
        object: ${callee}
        category: DependencySlow
        proof: Inferred
        statement: >-
          ${callee} is Ready, but too slow for ${workload}, whose calls time out. It logs: ${ending(delays[0])}
        plain: ${workload.name} fails, because ${subject.host} takes too long to answer.
        since: since
        blames: subject.service
        cite: [delays.take(1), first]
        openChecks: ["Why ${callee} is slow is not known."]
        nextSteps:
          - {description: Read its log., command: "kubectl -n ${ns} logs ${subject.service} --tail=100"}
    callee-changed:
      conclude:
        object: ${calleeSuspects[0].object}
        category: FailsCallersSinceChange
        proof: Inferred
        statement: >-
          ${callee} is Ready, but has been ${first.message.matches(signatures.slow) ? 'too slow for' : 'failing'}
          ${workload} since this change: ${calleeSuspects}. The caller logs: ${ending(first)}
        plain: ${workload.name} has been failing since ${subject.host}, which it depends on, was changed.
        since: calleeSuspects[0].at
        blames: subject.service
        cite: [first, calleeSuspects]
        nextSteps:
          - description: Take that change back, and see whether the calls recover.
    caller-changed:
      conclude:
        object: ${ownSuspects[0].object}
        category: CallsFailSinceChange
        proof: Inferred
        statement: >-
          The calls of ${workload} to ${subject.address} fail since a change on its own side (${ownSuspects}), while
          ${subject.quietPeers} logs no error about it: ${ending(first)}
        plain: ${workload.name} has been failing to use ${subject.host} since its own settings were changed.
        since: ownSuspects[0].at
        blames: subject.service
        cite: [first, ownSuspects]
        nextSteps:
          - {description: Take that change back., command: "kubectl -n ${ns} edit ${ownSuspects[0].object}"}
    degraded:
      let:
        error: errors.matching(signatures.degraded)[0]
      next:
        - {when: "subject.scope != 'local'", goto: refused-elsewhere}
      conclude:
        object: ${callee}
        category: DependencyDegraded
        proof: Inferred
        statement: >-
          ${callee} refuses the requests of ${workload}, as it lacks replicas or a primary: ${ending(error)}${clause('
          The last change: ', subject.calleeChanges, '.')}
        plain: ${workload.name} fails, because ${subject.host} is not in a state to take its requests.
        since: error.since
        blames: subject.service
        cite: [error, subject.calleeChanges]
        nextSteps:
          - description: Restore its replicas, or lower the number that it demands.
    nothing:
      description: The errors only mention the address.
    denied:
      let:
        traffic: >-
          subject.deniedDirection == 'DNS' ? 'the DNS lookups (egress to port 53) of ' + workload.ref + ', which calls '
          + subject.address : subject.deniedDirection + ' traffic from ' + workload.ref + ' (' + workload.labels + ') to
          ' + subject.address
      next:
        - {when: any(failed), goto: denied-and-failing}
        - {when: any(subject.errors), goto: answer}
      conclude:
        object: ${subject.deniedBy[0]}
        category: NetworkPolicyDenies
        proof: Latent
        statement: "${subject.deniedBy} blocks ${traffic}: no rule allows it."
        plain: ${workload.name} cannot reach ${subject.host}, because a firewall rule forbids it.
        since: subject.deniedSince
        cite: &policy ["subject.deniedBy.map(p, field(p, 'spec'))", failed.take(1), subject]
        openChecks: [No log shows the call failing. Some network plugins do not enforce policies.]
        nextSteps: &allow
          - {description: Add a rule that allows the call., command: "kubectl -n ${ns} edit ${subject.deniedBy[0]}"}
    denied-and-failing:
      conclude:
        object: ${subject.deniedBy[0]}
        category: NetworkPolicyDenies
        statement: "${subject.deniedBy} blocks ${traffic}: no rule allows it."
        plain: ${workload.name} cannot reach ${subject.host}, because a firewall rule forbids it.
        since: since
        cite: *policy
        nextSteps: *allow
    no-service:
      description: >-
        Settings often name services that are optional, so it takes an error, a change or a workload of that name.
      let:
        full: digest.quotas.filter(q, q.resources.exists(r, r.full && r.name in ['services', 'count/services']))
        noticed: any(failed) || (subject.setting != '' && (subject.namesake != '' || errors.exists(e, e.ongoing)))
      next:
        - {when: "noticed && any(full) && (subject.namesake != '' || subject.similar == '')", goto: service-over-quota}
        - when: >-
            subject.namesake == '' && (noticed ? subject.similar != '' || any(subject.changes.filter(c, c.from != '')) :
            subject.similar != '' && any(subject.changes))
          goto: wrong-host
        - {when: "!noticed", goto: nothing}
      conclude:
        object: ${subject.service}
        category: ServiceMissing
        statement: >-
          ${calls}, but Service ${nameOf(subject.service)} does not exist in this namespace.${clause(' ',
          subject.namesake, ' runs, with no Service in front of it.')}
        plain: ${workload.name} cannot reach ${subject.host}, because nothing of that name exists.
        since: since
        cite: [errors.take(1), subject, "listing('Service')"]
        nextSteps:
          - when: subject.namesake != ''
            description: Create the Service.
            command: kubectl -n ${ns} expose ${subject.namesake}
          - when: subject.namesake == ''
            description: Deploy ${subject.host}, or correct the address.
            command: kubectl -n ${ns} edit ${subject.holder}
    service-over-quota:
      conclude:
        object: ${full[0]}
        category: QuotaExceeded
        statement: >-
          ${calls}, but that Service does not exist, and ${full[0]} lets no more be created:
          ${full[0].resources.matching('services$').map(r, r.used + ' of ' + r.hard + ' services are used')}.
        plain: ${workload.name} cannot reach ${subject.host}, because the namespace may not have any more services.
        since: since
        cite: ["field(full[0], 'status')", subject.errors.take(1), "listing('Service')"]
        nextSteps:
          - {description: "Raise the quota, then apply the Service again.", command: "kubectl -n ${ns} edit ${full[0]}"}
    wrong-host:
      conclude:
        object: ${subject.holder}
        category: WrongHost
        statement: >-
          ${calls}, but ${subject.scope == 'local' ? 'no Service of that name exists' : 'that name does not resolve'}${clause('; there is a Service ', subject.similar, ' in this
          namespace')}.${was}
        plain: ${workload.name} fails, because it calls another service by the wrong name.
        since: since
        cite: &setting [errors.take(1), subject, subject.changes, "listing('Service')"]
        nextSteps: &correct
          - when: any(subject.changes) && subject.holder == workload.ref
            description: Roll back the last change.
            command: kubectl -n ${ns} rollout undo ${workload} --to-revision=${workload.goodRevision}
          - {description: Correct the address., command: "kubectl -n ${ns} edit ${subject.holder}"}
        fix: &rollback
          when: any(subject.changes) && subject.holder == workload.ref
          action: Rollback
          target: ${workload}
          revision: ${workload.goodRevision}
    no-pod:
      let:
        owner: find(subject.backends)[0]
      next:
        - {when: owner.existing < owner.desired, goto: failing}
      conclude:
        object: "${any(subject.changes) ? subject.holder : owner.ref}"
        category: ReplicaAbsent
        statement: ${calls}, but there is no pod ${subject.absentPod}, as ${owner} has ${owner.desired} replicas.${was}
        plain: ${workload.name} fails, because it calls a copy of ${owner.name} that does not exist.
        since: since
        cite: [first, subject, "field(owner, 'spec.replicas')"]
        nextSteps:
          - description: Scale ${owner} up, or take that address out of ${subject.holder}.
    stale-ip:
      conclude:
        object: ${subject.holder}
        category: WrongHost
        proof: Inferred
        statement: >-
          ${calls}, a cluster IP that no Service of this namespace has, and cannot connect. Service ${subject.similar}
          looks like the one meant.${was}
        plain: ${workload.name} fails, because it calls ${subject.similar} by a fixed address that is not its own.
        since: since
        cite: [first, subject, "field('Service/' + subject.similar, 'spec.clusterIP')"]
        nextSteps: *correct
        fix: *rollback
    changed-address:
      conclude:
        object: ${subject.holder}
        category: WrongHost
        proof: Inferred
        statement: >-
          ${calls} since a recent change, and ${any(unresolved) ? 'that name does not resolve' : 'cannot connect
          there'}: ${first}${was}
        plain: ${workload.name} has been failing since it was pointed to another address.
        since: since
        cite: *setting
        nextSteps: *correct
        fix: *rollback
    no-port:
      let:
        service: find(subject.service)[0]
      next:
        - {when: "subject.setting == '' && !any(failed)", goto: nothing}
        - {when: "!any(errors) && !any(subject.changes) && !any(service.changes)", goto: unused-port}
        - when: "!any(subject.quietPeers) && !any(subject.changes) && any(service.changes)"
          goto: port-moved
      conclude:
        object: ${subject.holder}
        category: WrongPort
        statement: ${calls}, but Service ${service.name} offers only port ${subject.offeredPorts}.${was}
        plain: ${workload.name} fails, because it calls ${subject.host} on the wrong port.
        since: since
        cite: &ports [errors.take(1), subject, "field(service, 'spec.ports')", subject.changes]
        nextSteps: *correct
        fix: *rollback
    unused-port:
      conclude:
        object: ${subject.holder}
        category: WrongPort
        proof: Latent
        statement: ${calls}, but Service ${service.name} offers only port ${subject.offeredPorts}.
        plain: ${workload.name} is set to call ${subject.host} on the wrong port.
        cite: *ports
        nextSteps: *correct
    port-moved:
      conclude:
        object: ${service}
        category: ServicePortChanged
        statement: >-
          Service ${service.name}, edited at ${time(service.changes[0].at)}, offers only port ${subject.offeredPorts},
          but ${calls}.${clause(' Also failing: ', subject.failingPeers, '.')}
        plain: ${workload.name} cannot reach ${subject.host}, which no longer answers on the port that its callers use.
        since: since
        cite: *ports
        nextSteps:
          - {description: "Offer port ${subject.port} again.", command: "kubectl -n ${ns} edit ${service}"}
    down:
      next:
        - {when: any(errors), goto: failing}
        - {when: "find(subject.backends).all(w, w.desired == 0)", goto: idle}
      conclude:
        role: Symptom
        object: ${workload}
        category: DependencyDown
        statement: ${calls}, which has no ready endpoints.
        blames: subject.service
        cite: [subject]
    idle:
      description: What is switched off, and missed by no log, counts only when its caller is asked about.
      conclude:
        role: Symptom
        object: ${workload}
        category: DependencyDown
        proof: Latent
        statement: ${calls}, which has no ready endpoints.
        blames: subject.service
        cite: [subject]
    failing:
      conclude:
        role: Symptom
        object: ${workload}
        category: CallFails
        statement: "${calls}, and the call fails (${first.count} times): ${first}"
        since: first.since
        blames: subject.service
        cite: [first]
        openChecks:
          - >-
            ${subject.service} has ${subject.readyEndpoints} ready endpoints.${clause(' No errors about it come from ',
            subject.quietPeers, '.')}${subject.readyEndpoints > 0 && any(failed) ? ' Check kube-proxy and the network on ' +
            say(workload.nodes) + ', which cannot be read from here.' : ''}
        nextSteps:
          - {description: Read the callee's log., command: "kubectl -n ${ns} logs ${subject.service} --tail=100"}
    dns:
      next:
        - {when: "any(ownChanges.matching('dnsPolicy|dnsConfig|hostNetwork'))", goto: dns-settings}
      conclude:
        role: Blocked
        object: ${workload}
        category: DnsFails
        statement: "${calls}. That Service exists, and yet its name does not resolve: ${first}"
        since: since
        blames: subject.service
        cite: [first, "field(subject.service, 'spec.clusterIP')"]
        openChecks:
          - >-
            The cluster's DNS and kube-proxy run in kube-system, which this namespace's reader cannot read. Check them on
            ${workload.nodes}, and the pod's dnsPolicy.
        nextSteps:
          - {description: Check the cluster's DNS., command: kubectl -n kube-system get pods -l k8s-app=kube-dns -o wide}
    dns-settings:
      let:
        changed: ownChanges.matching('dnsPolicy|dnsConfig|hostNetwork')
      conclude:
        object: ${workload}
        category: DnsSettings
        statement: >-
          ${workload} cannot resolve ${subject.host}, a Service that exists, since its DNS settings changed
          (${changed}): ${first}
        plain: ${workload.name} cannot find other services, because it no longer asks the cluster's name server.
        since: since
        cite: [first, changed]
        nextSteps:
          - description: Use dnsPolicy ClusterFirst, or ClusterFirstWithHostNet with hostNetwork.
            command: kubectl -n ${ns} edit ${workload}
        fix: &undo
          when: workload.changes.exists(c, c.recent)
          action: Rollback
          target: ${workload}
          revision: ${workload.goodRevision}
    other-namespace:
      next:
        - {when: "subject.state == 'present' && subject.readyEndpoints == 0", goto: remote-down}
      conclude:
        role: Blocked
        object: ${workload}
        category: CauseInAnotherNamespace
        statement: "${calls} in namespace ${subject.namespace}, and the call fails: ${first}"
        since: since
        cite: [first, subject]
        openChecks:
          - >-
            The trail leads to Service ${nameOf(subject.service)} in namespace ${subject.namespace}. Reading it needs a
            RoleBinding there for system:serviceaccount:inquest-readers:${ns}.
        nextSteps: &there
          - description: Investigate in that namespace.
            command: inquest run -n ${subject.namespace} --target ${subject.service} 'its callers fail'
    remote-down:
      conclude:
        object: ${subject.service}
        category: DependencyDown
        proof: Inferred
        statement: >-
          Service ${nameOf(subject.service)} in namespace ${subject.namespace} has no ready endpoints, and ${calls}.
        plain: ${workload.name} fails, because a service of another team is down.
        since: since
        cite: [first, subject]
        nextSteps: *there
    external:
      description: Programs log failed calls to optional outside services all the time.
      next:
        - when: >-
            workload.desired > 0 && workload.ready >= workload.desired && !errors.exists(e, e.level != 'warn' &&
            !e.routine && (e.novel || e.percent >= 20))
          goto: nothing
      conclude:
        role: Blocked
        object: ${workload}
        category: CauseOutsideCluster
        statement: "${calls}, which is ${subject.host.matches('^(10|172|192)[.]') ? 'not in this namespace' : 'outside the cluster'}, and the call fails: ${first}"
        since: since
        cite: [first, subject]
        openChecks:
          - The trail leads to ${subject.address}, which no source here can read. Check that host, its name and the way there.
    loopback:
      let:
        idle: >-
          workload.pods.map(p, p.containers).flatten().filter(c, !c.ready && !errors.exists(e, e.container == c.name))
      next:
        - when: >-
            any(idle) || (workload.ready >= workload.desired && !errors.exists(e, e.level != 'warn' && e.percent >= 20))
          goto: nothing
      conclude:
        object: ${subject.holder}
        category: WrongHost
        proof: Inferred
        statement: >-
          ${calls}, which is the pod itself, and nothing listens there: ${first}${clause(' The last change: ',
          ownChanges, '.')}
        plain: ${workload.name} fails, because it looks for another service inside itself.
        since: since
        cite: [first, subject, ownChanges]
        nextSteps: *correct
    exhausted:
      let:
        error: errors.matching(signatures.exhausted)[0]
      next:
        - {when: "subject.scope != 'local'", goto: refused-elsewhere}
      conclude:
        object: ${callee}
        category: ConnectionsExhausted
        statement: >-
          ${callee} is out of connections, and turns ${workload} away: ${ending(error)}${clause(' The last change: ',
          calleeChangedLast ? subject.calleeChanges : ownChanges, '.')}
        plain: ${workload.name} fails, because ${subject.host} already has as many connections as it allows.
        since: error.since
        cite: [error, calleeErrors.matching(signatures.exhausted).take(1), subject.calleeChanges]
        nextSteps:
          - description: Find which clients hold the connections. Shrink their pools, or raise the server's limit.
    store-full:
      let:
        error: errors.matching(signatures.storeFull)[0]
      next:
        - {when: "subject.scope != 'local'", goto: refused-elsewhere}
      conclude:
        object: ${callee}
        category: DependencyFull
        statement: >-
          ${callee} has no room for more data, and refuses the writes of ${workload}: ${ending(error)}${clause(' The
          last change: ', subject.calleeChanges, '.')}
        plain: ${workload.name} cannot save anything, because ${subject.host} is full.
        since: error.since
        cite: [error, subject.calleeChanges, subject]
        nextSteps:
          - description: Give it more memory or disk, or let it discard old data.
    read-only:
      let:
        error: errors.matching(signatures.readOnly)[0]
      next:
        - when: >-
            any(subject.changes) || (!calleeChangedLast &&
            subject.host.matches('-ro\\b|replica|reader|standby|secondary'))
          goto: wrong-replica
        - {when: "subject.scope != 'local'", goto: refused-elsewhere}
      conclude:
        object: "${calleeChangedLast ? subject.calleeChanges[0].object : callee}"
        category: DependencyReadOnly
        statement: >-
          ${size(subject.backends) > 1 ? 'One of ' + say(subject.backends) + ' behind ' : ''}${callee} is read-only, and refuses the writes of ${workload} to ${subject.address}:
          ${ending(error)}${clause(' The last change: ', subject.calleeChanges, '.')}
        plain: ${workload.name} cannot save anything, because ${subject.host} only allows reading.
        since: error.since
        cite: [error, subject.calleeChanges, subject]
        nextSteps:
          - description: Make it writable again, or point ${workload} to the primary.
    wrong-replica:
      conclude:
        object: ${subject.holder}
        category: WritesToReplica
        statement: "${calls}, which is read-only, and its writes are refused: ${ending(error)}${was}"
        plain: ${workload.name} cannot save anything, because it writes to a copy that only allows reading.
        since: error.since
        cite: [error, subject.changes, subject]
        nextSteps: *correct
        fix: *rollback
    refused-elsewhere:
      conclude:
        role: Blocked
        object: ${workload}
        category: RefusedOutOfSight
        statement: "${calls}, which refuses it: ${ending(error)}"
        since: error.since
        cite: [error, subject]
        openChecks: ["The state of ${subject.address} cannot be read from this namespace."]
    credentials:
      let:
        error: errors.matching(signatures.credentials)[0]
        theirs: subject.calleeChanges.exists(c, c.description.matches(signatures.secretSetting))
        mine: ownChanges.exists(c, c.description.matches(signatures.secretSetting))
      next:
        # What was changed tells more than when, and many failing callers more than one.
        - when: >-
            any(subject.calleeChanges) && !any(subject.quietPeers) && (theirs != mine ? theirs : calleeChangedLast ||
            any(subject.failingPeers))
          goto: credentials-changed
      conclude:
        object: ${workload}
        category: CredentialsRejected
        statement: >-
          ${subject.address} rejects the credentials of ${workload}: ${ending(error)}${clause(' The last change: ',
          ownChanges, '.')}
        plain: ${workload.name} fails, because ${subject.host} does not accept its password or token.
        since: error.since
        cite: [error, ownChanges, calleeErrors.matching(signatures.credentials).take(1)]
        openChecks: ["${workload.usesSecrets ? 'Secrets cannot be read, so the credential itself was not compared.' : ''}"]
        nextSteps: &compare
          - description: Compare the credential that ${workload} sends with what ${subject.host} expects.
        fix: *undo
    credentials-changed:
      conclude:
        object: ${subject.calleeChanges[0].object}
        category: CredentialsRejected
        statement: >-
          ${callee} rejects the credentials of ${workload} since its own last change (${subject.calleeChanges}):
          ${ending(error)}
        plain: ${workload.name} fails, because ${subject.host} now expects another password or token.
        since: error.since
        cite: [error, subject.calleeChanges]
        nextSteps: *compare
    tls:
      let:
        error: errors.matching(signatures.tls)[0]
        theirs: subject.scope == 'local' && (calleeChangedLast || any(errors.matching(signatures.expired)))
        changed: "theirs ? subject.calleeChanges : ownChanges"
      conclude:
        object: "${theirs ? callee : workload.ref}"
        category: TlsFails
        statement: >-
          The TLS connection from ${workload} to ${subject.address} fails: ${ending(error)}${clause(' The last change:
          ', changed, '.')}
        plain: ${workload.name} cannot talk to ${subject.host}, because their secure connection cannot be set up.
        since: error.since
        cite: [error, changed, subject]
        nextSteps:
          - description: Compare the certificate's dates, names and issuer with what the caller trusts.
            command: openssl s_client -connect ${subject.address}
    absent-data:
      let:
        error: (errors.matching(signatures.noDatabase) + errors.matching(signatures.noPage))[0]
      conclude:
        object: ${(ownChanges.map(c, c.object) + [workload.ref])[0]}
        category: WrongRequest
        proof: Inferred
        statement: >-
          ${workload} asks ${subject.address} for something that is not there: ${ending(error)}${clause(' The last
          change: ', ownChanges, '.')}
        plain: ${workload.name} fails, because it asks ${subject.host} for something that does not exist.
        since: error.since
        cite: [error, ownChanges]
        nextSteps: *correct
        fix: *undo
---
apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: past-outage
spec:
  description: Calls failed for a while within the lookback, and have recovered.
  appliesTo:
    kind: Call
    when: any(subject.pastErrors) && !any(subject.errors) && subject.readyEndpoints > 0 && any(bursts)
  let:
    # Errors from the caller's first moments are start-up noise, and a few are the blip of any rollout.
    bursts: >-
      subject.pastErrors.filter(e, e.novel && e.count >= 5 && e.last - e.since >= 15 && e.last - e.since <= 15 *
      e.count)
    burst: bursts[0]
    callees: find(subject.backends)
    stops: >-
      callees.map(w, w.events).flatten().filter(e, e.reason == 'ScalingReplicaSet' && e.last <= burst.last &&
      burst.since - e.last < 120).matching('to 0')
  entrypoint: why
  steps:
    why:
      next:
        - {when: "any(stops) && !subject.calleeChanges.exists(c, c.from + c.to != '')", goto: scaled}
      conclude:
        role: Symptom
        object: ${workload}
        category: PastCallFailures
        statement: >-
          This is over: calls from ${workload} to ${subject.address} failed ${burst.count} times from
          ${time(burst.since)} to ${time(burst.last)}: ${ending(burst)}
        since: burst.since
        until: burst.last
        cite: [burst]
        openChecks: ["Nothing that is still on record says why ${subject.service} failed then."]
    scaled:
      conclude:
        object: ${stops[0].object}
        category: ScaledToZero
        statement: >-
          This is over: ${stops[0].object} was scaled to 0 replicas at ${time(stops[0].last)}, and calls from
          ${workload} failed until ${time(burst.last)}. It has ready pods again.
        plain: ${subject.host} was switched off for a while, and is running again.
        since: stops[0].last
        until: burst.last
        cite: [stops, burst]
