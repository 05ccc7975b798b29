import { append } from '../digest/inventory.ts';
import { type Graph, reach } from './graph.ts';
import type { Lead } from './lead.ts';

/** From the deepest lead to the one where the trail began. */
export type Chain = [Lead, ...Lead[]];

export function isQuiet({ proof }: Lead): boolean {
  return proof === 'Latent' || proof === 'Background';
}

/** Of two leads about one object, the stronger explains the weaker. */
function strength(lead: Lead): number {
  if (isQuiet(lead)) return 0;
  if (lead.role === 'Symptom') return 1;
  if (lead.role === 'Blocked') return 2;
  if (lead.learned) return 5;
  return lead.proof === 'Inferred' ? 3 : 4;
}

/** Follows blame from a lead to the deepest leads that explain it. It knows roles and proofs, and no category. */
export function chainFinder(leads: Lead[], graph: Graph): (lead: Lead) => Chain[] {
  const byObject = new Map<string, Lead[]>();
  for (const lead of leads) append(byObject, lead.subject.about, lead);
  const known = new Map<Lead, Chain[]>();

  const through = (next: Lead[], lead: Lead): Chain[] => {
    const byRoot = new Map<Lead, Chain>();
    for (const chain of next.flatMap(chainsOf)) if (!byRoot.has(chain[0])) byRoot.set(chain[0], [...chain, lead]);
    return [...byRoot.values()];
  };

  function explain(lead: Lead): Chain[] {
    const blamed = through(
      [...reach(lead.blames, graph.behind)].flatMap((ref) => byObject.get(ref) ?? []),
      lead,
    );
    const firm = blamed.filter(([root]) => root.role !== 'Symptom' && root.proof !== 'Background');
    if (firm.length > 0) return firm;
    const stronger = (byObject.get(lead.subject.about) ?? []).filter(
      (other) => strength(other) > Math.max(1, strength(lead)),
    );
    const own = through(stronger, lead);
    if (own.length > 0) return own;
    return lead.role === 'Symptom' && blamed.length > 0 ? blamed : [[lead]];
  }

  function chainsOf(lead: Lead): Chain[] {
    let chains = known.get(lead);
    if (!chains) {
      // A trail that comes back to a lead ends there.
      known.set(lead, []);
      chains = explain(lead);
      known.set(lead, chains);
    }
    return chains;
  }

  return chainsOf;
}
