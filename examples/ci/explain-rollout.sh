#!/usr/bin/env bash
# A step to run after deploying: explain-rollout.sh NAMESPACE DEPLOYMENT [TIMEOUT]
# If the rollout fails, it prints why and fails too. It needs kubectl and the namespace's `edit` role.
set -euo pipefail
namespace=$1 deployment=$2 timeout=${3:-5m}

kubectl -n "$namespace" rollout status "deployment/$deployment" --timeout="$timeout" && exit 0

investigation=$(
  kubectl -n "$namespace" create -o name -f - <<END
apiVersion: inquest.dev/v1alpha1
kind: Investigation
metadata:
  generateName: rollout-
  labels: { inquest.dev/trigger: pipeline }
spec:
  symptom: The rollout did not finish.
  target: { kind: Deployment, name: "$deployment" }
END
)
kubectl -n "$namespace" wait --for=condition=Complete "$investigation" --timeout=10m
kubectl -n "$namespace" get "$investigation" -o jsonpath='{.status.summary}{"\n"}'
exit 1
