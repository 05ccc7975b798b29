apiVersion: inquest.dev/v1alpha1
kind: Playbook
metadata:
  name: licence-expired
spec:
  description: A program refuses to start because its licence has run out.
  appliesTo:
    kind: Container
    when: subject.crashing && any(expired)
  signatures:
    expired: 'licence expired on (?P<date>\S+)'
  let:
    expired: subject.errors.matching(signatures.expired)
  entrypoint: report
  steps:
    report:
      conclude:
        object: ${workload}
        category: LicenceExpired
        statement: The licence of ${workload} expired on ${capture(expired, signatures.expired).date}.
        plain: ${workload.name} does not start, because its licence has run out.
        cite: [expired]
        nextSteps:
          - description: Put the new licence into its Secret, then restart it.
            command: kubectl -n ${ns} rollout restart ${workload}
