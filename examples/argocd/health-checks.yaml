# kubectl -n argocd patch configmap argocd-cm --patch-file examples/argocd/health-checks.yaml
# An Investigation is healthy once it has an answer, whatever the answer is.
data:
  resource.customizations.health.inquest.dev_Investigation: &ready |
    local status = obj.status or {}
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "Ready" and condition.observedGeneration == obj.metadata.generation then
        if condition.status == "True" then
          return { status = "Healthy", message = (status.rootCause or {}).statement or condition.message }
        elseif status.phase == "Waiting" then
          return { status = "Suspended", message = condition.message }
        elseif status.phase == "Failed" or status.phase == nil then
          return { status = "Degraded", message = condition.message }
        end
      end
    end
    return { status = "Progressing", message = "Waiting for Inquest." }
  resource.customizations.health.inquest.dev_Playbook: *ready
  resource.customizations.health.inquest.dev_InquestConfig: *ready
