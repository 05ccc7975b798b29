apiVersion: v2
name: inquest
description: A Kubernetes operator that investigates incidents and names the root cause, with evidence.
type: application
version: 0.1.0
appVersion: 0.1.0
# ValidatingAdmissionPolicy is stable from 1.30.
kubeVersion: ">=1.30.0-0"
annotations:
  artifacthub.io/license: Apache-2.0
