apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: application-error
spec:
  description: A program crashes, or runs and logs errors.
  alerts: [KubePodCrashLooping, KubeJobFailed]
  appliesTo:
    kind: Container
    when: >-
      subject.crashing ? !subject.exitReasons.exists(r, r in ['OOMKilled', 'StartError', 'ContainerCannotRun']) :
      any(subject.errors)
  signatures:
    forbidden: 'User \W*system:serviceaccount:[^:]+:(?P<account>[\w.-]+)\W* cannot (?P<verb>\w+) resource \W*(?P<resource>[\w/.-]+)\W* in API group \\?"(?P<group>[\w.-]*)'
    heap: 'MemoryError|out of memory|Allowed memory size'
    portTaken: '(?i)address (already )?in use|\bEADDRINUSE|port \d+ (is|was) already in use'
    readOnlyPath: '(?i)read-only file ?system|\bEROFS'
    diskFull: '(?i)no space left on device|\bENOSPC|disk quota exceeded|disk (is )?full'
    relayedFull: 'could not extend file|MISCONF'
    noAccess: '(?i)permission denied|\bEACCES|operation not permitted|AccessDeniedException|not writable|wrong ownership|invalid permissions'
    sqlAccess: 'permission denied for '
    unparsable: '(?i)syntax ?error|pars(e|er|ing) ?(error|exception)|(could not|cannot|failed to|unable to|error) (parse|parsing|load|loading|read|reading) (\S+ )?(config|yaml|json|toml|file)|JSONDecodeError|ScannerError|yaml: |unmarshal|(unknown|bad) directive|unexpected (token|end of|")|invalid (config|number of arguments|value for parameter|parameter)|contains errors|is not (allowed here|terminated)|FATAL CONFIG'
    unset: '(?i)\b(variable|env\w*|setting|property|placeholder)\W.*(not set|not defined|missing|required|unset|empty)|(missing|required|unset|resolve) .*\b(variable|env\w*|placeholder)|KeyError: .(?-i:[A-Z][A-Z_0-9]+)\b|(?-i:[A-Z][A-Z0-9]*_[A-Z0-9_]+)\W+(is )?(required|missing|not set|unset|empty)|must be set|unbound variable|parameter not set'
    badArgument: '(?i)unknown (flag|command|option|shorthand|argument)|flag provided but not defined|unrecognized (argument|option)|invalid option'
    badValue: '(?i)invalid (literal|syntax|value|duration|int)|NumberFormatException|(could not|cannot|failed to) convert|must be (an? |one of|positive|between)|cannot load certificate'
    # A last line that states no level may still say what is wrong.
    complaint: '(?i)\b(not (found|set|defined|supported|allowed|valid)|does not exist|required|missing|invalid|unknown|unsupported|must|bad|illegal|corrupt\w*|mismatch|expired|incompatible)\b'
    noProgram: '^\S*sh: .*not found|exec format error|exec \S+: no such file'
    # Trouble with something else. The playbook failing-call tells these apart where the address is known.
    network: '(?i)connection (refused|reset|timed out|closed|error)|\bECONN|\bETIMEDOUT|\bENOTFOUND|EAI_AGAIN|\bE(HOST|NET)UNREACH|no such host|timed? ?out|deadline|unreachable|unavailable|no route to|(unable|failed|could not|cannot|can.t) ?(to )?(connect|resolve|translate)|UnknownHost|name resolution|service not known|bad address|host not found|context canceled|bad gateway|(no live|no healthy|to|from) upstream|socket hang up|HTTP\W*(Error )?5\d\d|getaddrinfo|gaierror|Unknown \w+ server host|UnresolvedAddress|No resolvable|dns error|link failure|ConnectException|could not be established|fetch failed|connection attempts? failed|closed the connection'
    refusal: '(?i)authentication (failed|required)|WRONGPASS|\bNOAUTH\b|invalid (username-)?password|access denied for user|too many (clients|connections)|connection slots|max number of clients|OOM command not allowed|\bMISCONF\b|NOREPLICAS|CLUSTERDOWN|MASTERDOWN|read.only (transaction|replica)|(?-i:READONLY)|read-only option|Login failed for user|logon denied|password not allowed|requires authentication|no pg_hba.conf entry|out of memory storing|x509|certificate|HTTP\W*(Error )?4(01|03|29)'
    telemetry: '(?i)\b(traces?|spans|metrics|telemetry|otlp)\b.*\b(export|upload|flush)|\bexport\w*\b.*\b(traces?|spans|metrics)\b|statsd|profiler'
    # A database logs the errors of its clients' statements.
    clientStatement: '\bSTATEMENT:  '
    noSchema: '(?i)(relation|column|table) \S+ (does not|doesn.t) exist|no such (table|column)|unknown column'
    failedRequest: '(?i)(status\w*|code)\W{1,3}5\d\d\b|" 5\d\d |\b5\d\d (internal|bad gateway|service unav|gateway)'
  let:
    said: "subject.crashing ? subject.errors : subject.errors.without(signatures.telemetry)"
    # Of a running program only what it calls an error counts. An access log says that requests fail, never why.
    words: >-
      subject.crashing ? said : said.filter(e, e.level in ['error', 'fatal'] && (e.trace ||
      !e.message.matches(signatures.failedRequest) || e.message.matches('(?i)exception|error\\W+\\w+ \\w+')))
    top: words[0]
    misset: >-
      [signatures.badArgument, signatures.unset, signatures.badValue].map(s, words.take(1).matching(s)).flatten()
    failedRequests: said.matching(signatures.failedRequest)
    restarted: subject.crashing && subject.state == 'running'
    probeKill: subject.crashing && subject.probes.exists(p, p.killed)
    fails: >-
      subject.crashing ? (workload.kind in ['Job', 'CronJob'] ? 'fails' : 'crashes') + ' with exit code ' +
      string(subject.exitCode) : subject.ready ? 'is Ready, but logs' : 'is not ready, and logs'
    who: "(subject.init ? 'Init container ' : 'Container ') + subject.name + ' of ' + workload.ref"
    released: workload.changes.filter(c, c.recent).without('restartedAt$')
    changed: released + workload.configChanges
    was: "clause(' The last change: ', changed, '.')"
    exit: >-
      subject.crashing ? [field(pod, subject.statusField + (subject.state == 'terminated' ? '.state' : '.lastState'))] :
      []
    since: "subject.crashing ? subject.crashingSince : said[0].since"
    settings: subject.mounts.filter(m, m.source.startsWith('ConfigMap/'))
    clients: >-
      digest.workloads.filter(w, w.ref != workload.ref && w.callees.exists(s, s in workload.services) &&
      any(w.errors.matching(signatures.refusal)))
    # A table is missing because the Job that should have made it failed.
    migrations: >-
      any(words.take(1).matching(signatures.noSchema)) ? digest.workloads.filter(w, w.kind == 'Job' && w.ref !=
      workload.ref && w.jobConditions.exists(c, c.type == 'Failed') && (w.name.contains('migrat') || w.callees.exists(s, s
      in workload.callees))) : []
    harmful: >-
      subject.crashing || !subject.ready || any(failedRequests) || words.take(1).exists(e, e.percent >= 20 &&
      (any(changed) || e.novel || e.trace))
  entrypoint: kind
  steps:
    kind:
      description: Tell the errors that state their own cause from those that need a comparison.
      next:
        - {when: any(said.matching(signatures.forbidden)), goto: forbidden}
        - {when: "!any(words) && !subject.crashing", goto: no-reason}
        - {when: any(words.matching(signatures.heap).without(signatures.refusal)), goto: heap}
        - when: >-
            any(words.matching(signatures.diskFull)) && !(any(workload.callees) &&
            any(words.matching(signatures.relayedFull)))
          goto: disk-full
        - {when: harmful && any(words.matching(signatures.portTaken)), goto: port-taken}
        - {when: harmful && any(words.matching(signatures.readOnlyPath)), goto: read-only}
        - when: harmful && any(words.take(3).matching(signatures.noAccess).without(signatures.sqlAccess))
          goto: no-access
        - {when: "!subject.crashing && any(words.take(1).matching(signatures.clientStatement))", goto: refusing}
        - when: harmful && subject.mounts.exists(m, m.missingFile != '' && words.exists(e, e.text.contains(m.path)))
          playbook: sub-path-missing
        # A setting's name may hold any word, such as TIMEOUT.
        - {when: "subject.crashing && !probeKill && any(misset)", goto: crash}
        - {when: any(words.take(1).matching(signatures.refusal)), goto: refused}
        - {when: any(words.take(1).matching(signatures.network)), goto: elsewhere}
        - {when: probeKill, goto: killed-by-probe}
        - {when: subject.crashing, goto: crash}
        - {when: harmful, goto: failing}
        - {goto: noise}
    killed-by-probe:
      description: It did not end by itself. The playbook probe-failure tells this.
    forbidden:
      let:
        refusals: said.matching(signatures.forbidden)
        need: capture(refusals, signatures.forbidden)
        wanted: need.verb + ' ' + need.resource + clause('.', need.group, '')
        bindings: digest.bindings.filter(b, need.account in b.accounts)
        dangling: bindings.filter(b, b.roleState == 'missing')
        tooNarrow: bindings.filter(b, b.role.startsWith('Role/') && b.grants.exists(g, g.contains(' ' + need.resource)))
        astray: digest.bindings.filter(b, any(b.accounts) && !(need.account in b.accounts) && wanted in b.grants)
        misspelled: astray.filter(b, b.orphaned || b.accounts.exists(a, a.endsWith('/' + need.account)))
        wrongAccount: any(astray) && (need.account == 'default' || any(released.matching('serviceAccountName$')))
        meant: "(misspelled + (wrongAccount ? astray : [])).take(1)"
        bound: >-
          any(dangling) ? ' ' + dangling[0].ref + ' grants ' + dangling[0].role + ', which does not exist.' : any(meant) ?
          ' ' + meant[0].ref + ' grants that to ServiceAccount ' + say(meant[0].accounts) + (meant[0].orphaned ?
          ', which does not exist.' : ' instead.') : clause(' It is bound to ', bindings.map(b, b.role),
          clause(', which allows ', bindings.map(b, b.grants).flatten(), '') + (need.group != '' && bindings.exists(b,
          need.verb + ' ' + need.resource in b.grants) ? ', but in the core API group.' : '.'))
      conclude:
        object: >-
          ${((dangling + misspelled).map(b, b.ref) + (wrongAccount ? [workload.ref] : []) + tooNarrow.map(b, b.role) +
          ['ServiceAccount/' + need.account])[0]}
        category: RbacForbidden
        statement: >-
          ${workload} runs as ServiceAccount ${need.account}, which has no RBAC permission to ${need.verb}
          ${need.resource}${clause(' in API group ', need.group, '')}.${bound}${was}
        plain: ${workload.name} fails, because it is not allowed to ask Kubernetes for something that it needs.
        since: refusals[0].since
        cite: [refusals, "bindings.map(b, field(b.role, 'rules'))", "meant.map(b, field(b, 'subjects'))", changed]
        nextSteps:
          - description: If it should be allowed, create a role.
            command: >-
              kubectl -n ${ns} create role ${need.account}-${need.verb} --verb=${need.verb} --resource=${need.resource +
              clause('.', need.group, '')}
          - description: Bind it.
            command: >-
              kubectl -n ${ns} create rolebinding ${need.account}-${need.verb} --role=${need.account}-${need.verb}
              --serviceaccount=${ns}:${need.account}
    heap:
      let:
        error: words.matching(signatures.heap)[0]
      conclude:
        object: ${workload}
        category: ProgramOutOfMemory
        statement: >-
          ${who} runs out of memory within the program${clause(', below its container limit of ', subject.limits.memory,
          '')}: ${error}${clause(' It is started with ', subject.command.matching('^-Xmx|max-old-space|maxmemory'),
          '.')}${was}
        plain: ${workload.name} fails, because it needs more memory than its own settings let it use.
        since: since
        cite: [error, exit, changed]
        nextSteps: &undo
          - &back
            when: any(released)
            description: Roll back the last change.
            command: kubectl -n ${ns} rollout undo ${workload} --to-revision=${workload.goodRevision}
          - when: "!restarted"
            description: Read the whole error.
            command: kubectl -n ${ns} logs ${pod.name} -c ${subject.name}
          - when: restarted
            description: Read the whole error.
            command: kubectl -n ${ns} logs ${pod.name} -c ${subject.name} --previous
        fix: &rollback {when: any(released), action: Rollback, target: "${workload}", revision: "${workload.goodRevision}"}
    disk-full:
      let:
        error: words.matching(signatures.diskFull)[0]
        named: subject.mounts.filter(m, error.message.contains(m.path))
        volumes: "any(named) ? named.take(1) : subject.mounts.filter(m, !m.readOnly)"
        full: >-
          size(volumes) == 1 && volumes[0].source.startsWith('PersistentVolumeClaim/') ? volumes[0].source :
          workload.ref
      conclude:
        object: ${full}
        category: VolumeFull
        statement: >-
          ${who} has no space left${clause(' on ', volumes.map(m, m.path + ' (' + m.source + ')'), '')}; the volume is
          full: ${error}${was}
        plain: ${workload.name} fails, because its disk is full.
        since: since
        blames: "any(volumes) ? [] : workload.callees"
        cite: [error, exit]
        nextSteps:
          - {description: "Free space, or enlarge the volume.", command: "kubectl -n ${ns} edit ${full}"}
    port-taken:
      let:
        error: words.matching(signatures.portTaken)[0]
        others: pod.containers.filter(c, c.name != subject.name && c.state == 'running')
      conclude:
        object: ${workload}
        category: PortConflict
        statement: >-
          ${who} cannot listen, because its port is already in use${clause(' in the pod, where it runs beside ',
          others.map(c, c.name + clause(' (port ', c.ports, ')')), '')}: ${error}${was}
        plain: ${workload.name} fails, because two programs want the same port.
        since: since
        cite: [error, "others.map(c, c.listeners).flatten()", changed]
        nextSteps: *undo
        fix: *rollback
    read-only:
      let:
        error: words.matching(signatures.readOnlyPath)[0]
        why: >-
          subject.mounts.exists(m, m.readOnly && error.message.contains(m.path)) ? ', as that volume is mounted read-only' :
          subject.readOnlyRoot ? ', as it has readOnlyRootFilesystem and no volume at that path' : ''
      conclude:
        object: ${workload}
        category: ReadOnlyPath
        statement: "${who} writes to a read-only file system${why}: ${error}${was}"
        plain: ${workload.name} fails, because it must write where it may only read.
        since: since
        cite: [error, "field(workload, subject.field + '.securityContext')", changed]
        nextSteps:
          - {description: Mount an emptyDir or a claim at that path., command: "kubectl -n ${ns} edit ${workload}"}
        fix: *rollback
    no-access:
      let:
        error: words.matching(signatures.noAccess)[0]
      conclude:
        object: ${workload}
        category: PermissionDenied
        statement: >-
          ${who}${clause(', running as user ', subject.user, ',')} is denied permission by the operating system:
          ${error}${clause(' Its writable mounts: ', subject.mounts.filter(m, !m.readOnly).map(m, m.path + ' (' +
          m.source + ')'), '.')}${was}
        plain: ${workload.name} fails, because its user may not use a file or a port that it needs.
        since: since
        cite: [error, exit, changed]
        nextSteps:
          - description: Match runAsUser and fsGroup to the files' owner, or use a port above 1023.
            command: kubectl -n ${ns} edit ${workload}
        fix: *rollback
    refused:
      description: A server logs the refusals that its clients suffer, so find out which side this is.
      next:
        - {when: "!subject.crashing && any(clients) && !any(workload.callees)", goto: refusing}
        - {when: "!harmful", goto: noise}
        - when: workload.calls.exists(c, any((c.errors + c.unplacedErrors).matching(signatures.refusal)))
          goto: elsewhere
      conclude:
        object: ${workload}
        category: ConnectionRejected
        proof: Inferred
        statement: "${who} ${fails}: ${top}${was}"
        plain: ${workload.name} fails, because a connection is rejected.
        since: since
        blames: >-
          top.message.matches('(?i)many|slots|max number|read.?only|OOM|\bMISCONF\b|REPLICAS|DOWN') ? workload.callees : []
        cite: [top, exit, changed]
        nextSteps: *undo
        fix: *rollback
    refusing:
      conclude:
        role: Symptom
        object: ${workload}
        category: RefusesClients
        proof: Background
        statement: "${workload} answers its clients with an error: ${top}"
        since: since
        blames: clients
        cite: [top]
    elsewhere:
      let:
        named: workload.calls.filter(c, any(c.errors))
      next:
        - {when: "!harmful && !any(named)", goto: noise}
        - {when: "!harmful", goto: told-by-call}
      conclude:
        role: Symptom
        object: ${workload}
        category: DependencyErrors
        statement: "${who} ${fails}: ${top}"
        since: since
        blames: "any(named) ? named.filter(c, c.scope == 'local').map(c, c.service) : workload.callees"
        cite: [top, exit]
        openChecks: ["Which dependency fails, and why, is not settled."]
        nextSteps: *undo
    told-by-call:
      description: The playbook failing-call tells this.
    no-reason:
      next:
        - {when: "failedRequests.exists(e, e.percent >= 5)", goto: requests-fail}
    requests-fail:
      conclude:
        role: Symptom
        object: ${workload}
        category: RequestsFail
        statement: "${workload} fails requests (${failedRequests[0].count} times): ${failedRequests[0]}"
        since: failedRequests[0].since
        blames: workload.callees
        cite: [failedRequests, changed]
        nextSteps: *undo
    crash:
      let:
        explained: >-
          words.take(1).exists(e, e.level in ['error', 'fatal'] || (subject.exitCode in [1, 2] && e.fromEnd == 0 &&
          e.message.matches(signatures.complaint)))
        named: settings.filter(m, words.exists(e, e.text.contains(m.path)))
        edited: workload.configChanges.map(c, c.object)
        crlf: pod.references.filter(r, r.crlfScripts.exists(k, words.exists(e, e.text.contains(k))))
      next:
        - {when: any(crlf), goto: line-endings}
        - {when: any(words.matching(signatures.badArgument)), goto: bad-argument}
        - {when: any(words.matching(signatures.noProgram)), goto: no-program}
        - {when: any(words.take(3).matching(signatures.unset)), goto: unset}
        - when: >-
            any(words.take(3).matching(signatures.unparsable)) && (any(edited) || any(named) || (any(settings) &&
            !any(released)))
          goto: bad-config
        - {when: "any(edited) && !any(released)", goto: config-change}
        - {when: any(released) && explained, goto: release}
        - {when: subject.exitCode == 0, goto: ends}
        - {when: explained || any(released), goto: failing}
      conclude:
        role: Symptom
        object: ${workload}
        category: Crashes
        statement: >-
          ${who} ${fails} (${subject.restarts} restarts), and ${subject.logsRead ? 'its log gives no error' : 'its log
          could not be read'}.${clause(' It ends: ', words.take(1), '')}
        since: since
        blames: "[pod.node] + workload.callees"
        cite: [exit, words]
        openChecks: ["${clause('A lead: ', workload.oddities, '.')}"]
        nextSteps: *undo
    line-endings:
      conclude:
        object: ${crlf[0].ref}
        category: ScriptHasCrlf
        statement: >-
          ${who} ${fails}, because the script ${crlf[0].crlfScripts} in ${crlf[0].ref} has Windows (CRLF) line endings:
          ${top}
        plain: ${workload.name} fails at once, because its start script was saved with the wrong line endings.
        since: since
        cite: [top, "field(crlf[0].ref, 'data')"]
        nextSteps:
          - description: Save the script with LF line endings, and apply the ConfigMap again.
    bad-argument:
      let:
        error: words.matching(signatures.badArgument)[0]
      conclude:
        object: ${workload}
        category: BadArgument
        statement: >-
          ${who} ${fails}, because it is started with an argument that it does not know: ${error}.${clause(' Its
          arguments: ', subject.command, '.')}${was}
        plain: ${workload.name} fails at once, because it is started with an instruction that it does not understand.
        since: since
        cite: [error, "field(workload, subject.field + '.args')", "field(workload, subject.field + '.command')", changed]
        nextSteps:
          - {description: Correct the argument., command: "kubectl -n ${ns} edit ${workload}"}
        fix: *rollback
    no-program:
      let:
        error: words.matching(signatures.noProgram)[0]
      conclude:
        object: ${workload}
        category: CommandNotFound
        statement: >-
          ${who} ${fails}, because a command is not found in image ${subject.image}, or is built for another platform:
          ${error}${was}
        plain: ${workload.name} fails at once, because a program that it runs is not there.
        since: since
        cite: [error, exit, changed]
        nextSteps: *undo
        fix: *rollback
    unset:
      let:
        error: words.matching(signatures.unset)[0]
      conclude:
        object: ${workload}
        category: SettingMissing
        statement: "${who} ${fails}, because a setting that it needs is missing: ${error}${was}"
        plain: ${workload.name} fails at once, because a setting that it needs is not given.
        since: since
        cite: [error, exit, changed]
        nextSteps:
          - {description: Set it., command: "kubectl -n ${ns} set env ${workload} -c ${subject.name} NAME=VALUE"}
          - *back
        fix: *rollback
    bad-config:
      let:
        error: words.matching(signatures.unparsable)[0]
        source: (named.map(m, m.source) + edited + settings.map(m, m.source))[0]
      conclude:
        object: ${source}
        category: ConfigInvalid
        statement: >-
          ${who} ${fails}, because its configuration from ${source}${any(edited) ? ', edited at ' +
          time(workload.configChanges[0].at) + ',' : ''} is invalid: ${error}
        plain: ${workload.name} fails at once, because its settings file has a mistake in it.
        since: since
        cite: [error, "field(source, 'data')", workload.configChanges]
        nextSteps: &mend
          - {description: Correct the configuration., command: "kubectl -n ${ns} edit ${source}"}
          - {description: Then restart., command: "kubectl -n ${ns} rollout restart ${workload}"}
    config-change:
      let:
        source: edited[0]
      conclude:
        object: ${source}
        category: CrashAfterConfigChange
        proof: Inferred
        statement: >-
          ${who} ${fails} since ${source} was edited at ${time(workload.configChanges[0].at)}${clause(': ',
          words.take(1), '')}
        plain: ${workload.name} has been failing since its settings were changed.
        since: since
        cite: [words.take(1), workload.configChanges, exit]
        nextSteps: *mend
    release:
      conclude:
        object: ${workload}
        category: CrashAfterRelease
        statement: "${who} ${fails} since ${released[0].release} (${released}): ${top}"
        plain: ${workload.name} has been failing since its latest release.
        since: released[0].at
        blames: migrations
        cite: [top, released, exit]
        nextSteps: *undo
        fix: *rollback
    ends:
      conclude:
        object: ${workload}
        category: ExitsAtOnce
        proof: Inferred
        statement: >-
          ${who} completes with exit code 0 after ${subject.lastRunSeconds}s, and is restarted each time. Its
          command${clause(' (', subject.command, ')')} does not stay in the foreground.${was}
        plain: ${workload.name} is restarted over and over, because its program ends instead of staying up.
        since: since
        cite: [exit, changed]
        nextSteps:
          - description: Run the program in the foreground, or make this a Job.
            command: kubectl -n ${ns} edit ${workload}
        fix: *rollback
    failing:
      conclude:
        object: "${any(changed) && !any(released) ? changed[0].object : workload.ref}"
        category: ApplicationError
        proof: Inferred
        statement: >-
          ${who} ${fails}${subject.crashing ? '' : ' this error ' + string(top.count) + ' times'}${clause(': ',
          words.take(1), '')}${was}
        plain: ${workload.name} fails with an error of its own.
        since: "any(changed) ? changed[0].at : since"
        blames: workload.callees + migrations
        cite: [words.take(1), changed, exit, failedRequests.take(1)]
        nextSteps: *undo
        fix: *rollback
    noise:
      description: Most programs log some errors. These count only if a failing caller points here.
      next:
        - {when: "any(changed) || top.novel || top.trace", goto: suspect}
    suspect:
      conclude:
        object: ${workload}
        category: ApplicationError
        proof: Background
        statement: "${who} ${fails} this error ${top.count} times: ${top}${was}"
        plain: ${workload.name} logs an error of its own while its callers fail.
        since: since
        blames: workload.callees
        cite: [top, changed]
        nextSteps: *undo
---
apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: past-crash
spec:
  description: A container crashed within the lookback, and has recovered.
  appliesTo:
    kind: Container
    # Programs often crash once or twice while they wait for their neighbours to start, and a node's restart is no crash.
    when: >-
      subject.exitAt > digest.since && !subject.crashing && subject.state == 'running' && subject.exitReasons ==
      ['Error'] && (subject.exitAt - pod.created > 90 || subject.restarts > 3)
  let:
    kills: subject.events.filter(e, e.reason == 'Killing').matching('failed \\w+ probe')
    errors: subject.lastWords.filter(e, e.level in ['error', 'fatal']).take(1)
  entrypoint: over
  steps:
    over:
      conclude:
        object: ${workload}
        category: PastCrash
        proof: Inferred
        statement: >-
          This is over: container ${subject.name} of ${workload} ${any(kills) ? 'was killed for failing its liveness
          probe' : 'crashed with exit code ' + string(subject.exitCode)} at ${time(subject.exitAt)}, and has run since
          (${subject.restarts} restarts in all).${clause(' Its last error: ', errors, '')}
        plain: ${workload.name} failed and was restarted. It is running again.
        since: subject.exitAt
        until: digest.now - subject.runningFor
        cite: [errors, kills, "field(pod, subject.statusField + '.lastState')"]
        nextSteps:
          - description: Read the log of the run that ended.
            command: kubectl -n ${ns} logs ${pod.name} -c ${subject.name} --previous
