{{- if not .Values.namespaces }}
{{- $name := include "inquest.name" . }}
# `bind` limits the role but not the subject. Without this the operator could give the reader's rights to anyone.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}-reader-bindings
  labels:
    {{- include "inquest.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [rbac.authorization.k8s.io]
        apiVersions: [v1]
        resources: [rolebindings]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: by-the-operator
      expression: request.userInfo.username == "system:serviceaccount:{{ .Release.Namespace }}:{{ $name }}"
  validations:
    - expression: >-
        object.metadata.name == "{{ $name }}-reader" &&
        object.roleRef.kind == "ClusterRole" && object.roleRef.name == "{{ $name }}-reader"
      reason: Forbidden
      message: The operator may only bind the ClusterRole {{ $name }}-reader, under that name.
    - expression: >-
        has(object.subjects) && size(object.subjects) == 1 && object.subjects.all(subject,
        subject.kind == "ServiceAccount" && subject.name == request.namespace &&
        has(subject.namespace) && subject.namespace == "inquest-readers")
      reason: Forbidden
      message: The only subject may be this namespace's own reader, the ServiceAccount of its name in inquest-readers.
    - expression: >-
        !request.namespace.startsWith("kube-") || request.namespace in {{ toJson .Values.systemNamespaces }}
      reason: Forbidden
      message: A kube-* namespace is read only if the chart's value systemNamespaces lists it.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}-reader-bindings
  labels:
    {{- include "inquest.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}-reader-bindings
  validationActions: [Deny]
{{- end }}
