{{- $name := include "inquest.name" . }}
{{- $home := .Release.Namespace }}
{{- with dig "remediation" "namespaces" list (.Values.config | default dict) | uniq }}
{{- $fixers := list }}
{{- range . }}{{ $fixers = append $fixers (printf "fixer.%s" .) }}{{ end }}
# Safe fixes. Each listed namespace has an identity of its own, which no tool can use.
{{ include "inquest.rbac" (list $ "ClusterRole" "fixer" "") }}
rules:
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  # The admission policy below leaves only a restart.
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [patch]
{{- range . }}
---
{{ include "inquest.binding" (list $ "ClusterRole" "fixer" . "inquest-readers" (printf "fixer.%s" .)) }}
{{- end }}
---
{{ include "inquest.rbac" (list $ "Role" "impersonate-fixers" "inquest-readers") }}
rules:
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [impersonate]
    resourceNames: {{ toJson $fixers }}
---
{{ include "inquest.binding" (list $ "Role" "impersonate-fixers" "inquest-readers" $home $name) }}
---
# The record of past fixes, from which their rate is limited.
{{ include "inquest.rbac" (list $ "Role" "fix-records" $home) }}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, update]
---
{{ include "inquest.binding" (list $ "Role" "fix-records" $home $home $name) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}-fixer
  labels:
    {{- include "inquest.labels" $ | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments, statefulsets, daemonsets]
        operations: [UPDATE]
  matchConditions:
    - name: by-a-fixer
      expression: request.userInfo.username.startsWith("system:serviceaccount:inquest-readers:fixer.")
  variables:
    - name: before
      expression: oldObject.spec.template.metadata.?annotations.orValue({})
    - name: after
      expression: object.spec.template.metadata.?annotations.orValue({})
  validations:
    - expression: >-
        size(object.spec) == size(oldObject.spec) &&
        object.spec.all(key, key == "template" || object.spec[key] == oldObject.spec[key]) &&
        object.spec.template.spec == oldObject.spec.template.spec &&
        object.spec.template.metadata.labels == oldObject.spec.template.metadata.labels &&
        ["labels", "ownerReferences", "finalizers"].all(key, object.metadata[?key] == oldObject.metadata[?key]) &&
        variables.before.all(key, key in variables.after) &&
        variables.after.all(key, key == "kubectl.kubernetes.io/restartedAt" ||
        variables.before[?key] == variables.after[?key])
      reason: Forbidden
      message: The fixer may only restart a workload.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}-fixer
  labels:
    {{- include "inquest.labels" $ | nindent 4 }}
spec:
  policyName: {{ $name }}-fixer
  validationActions: [Deny]
{{- end }}
