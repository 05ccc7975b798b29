import type { V1Role, V1RoleBinding } from '@kubernetes/client-node';
import type { Typed } from '../kube/objects.ts';
import type { Inventory } from './inventory.ts';
import type { WorkloadFacts } from './schema/workload.ts';
import { refOf } from './sheets.ts';

export type RoleBinding = Typed<V1RoleBinding>;

/** The roles that are bound to one ServiceAccount of the namespace, and what they allow. */
export function bindingFacts(serviceAccount: string, inventory: Inventory): WorkloadFacts['bindings'] {
  const { namespace } = inventory.snapshot;
  const bindings = ['RoleBinding', 'ClusterRoleBinding'].flatMap((kind) => inventory.all<RoleBinding>(kind));
  return bindings
    .filter(({ subjects }) =>
      subjects?.some(
        (subject) =>
          subject.kind === 'ServiceAccount' &&
          subject.name === serviceAccount &&
          (subject.namespace ?? namespace) === namespace,
      ),
    )
    .map((binding) => {
      const { kind, name } = binding.roleRef;
      const rules = inventory.get<Typed<V1Role>>(`${kind}/${name}`)?.rules ?? [];
      return {
        ref: refOf(binding),
        role: `${kind}/${name}`,
        roleState: inventory.presence(kind, name),
        grants: rules.flatMap(({ verbs, resources = [] }) =>
          verbs.flatMap((verb) => resources.map((resource) => `${verb} ${resource}`)),
        ),
      };
    });
}
