import { type Address, addressesInLog, hostsWithPorts, isIp, type Place, placeOf } from './addresses.ts';
import { recentEdits } from './changes.ts';
import { byWeight } from './container-logs.ts';
import { append, type Inventory, unique } from './inventory.ts';
import { isTrouble } from './log-level.ts';
import { denial } from './network-policies.ts';
import type { LogFacts } from './schema/basics.ts';
import type { ServiceFacts } from './schema/surroundings.ts';
import type { CallFacts } from './schema/workload.ts';
import type { Member, Service } from './services.ts';
import { type ConfiguredAddress, configuredAddresses } from './settings.ts';
import { refOf } from './sheets.ts';
import { mostSimilar } from './similar.ts';

const MAX_ERROR_TEXT = 2000;
const FIRST_CLIENT_PORT = 32_768;

interface Network {
  inventory: Inventory;
  services: Map<string, ServiceFacts>;
  members: Map<string, Member>;
  /** The Service behind each ClusterIP and pod address. */
  byIp: Map<string, string>;
  clusterIps: Set<string>;
}

interface Target extends Address {
  place: Place;
  configured?: ConfiguredAddress;
  errors: LogFacts[];
}

function locate(host: string, { inventory, services, byIp }: Network): Place {
  const { namespace } = inventory.snapshot;
  // `db-0.db` is one pod of the Service `db`.
  const [, headless = '', more] = host.split('.');
  const name =
    byIp.get(host) ?? (more === undefined && services.has(headless) && headless !== namespace ? headless : undefined);
  return name ? { scope: 'local', namespace, name } : placeOf(host, namespace);
}

function keyOf({ scope, namespace, name }: Place, { host, port }: Address): string {
  return scope === 'loopback' ? `:${port}` : scope === 'external' ? host : `${name}.${namespace}`;
}

/** The addresses that an error names: plainly, as a known IP, or as a host that the workload is configured with. */
function namedIn(error: LogFacts, targets: Target[], network: Network): Address[] {
  const text = `${error.message}\n${error.text.slice(0, MAX_ERROR_TEXT)}`;
  const words = new Set(error.message.toLowerCase().match(/[a-z0-9][a-z0-9._-]*[a-z0-9]/g));
  const isKnown = ({ host, port }: Address): boolean => {
    const service = network.services.get(network.byIp.get(host) ?? host);
    // A pod's address with a port that it does not serve is that of a client.
    const isClient = isIp(host) && port >= FIRST_CLIENT_PORT && !service?.podPorts.includes(port);
    return (
      !isClient && (service !== undefined || host.startsWith('127.') || targets.some((target) => target.host === host))
    );
  };
  const plain = [...addressesInLog(text), ...hostsWithPorts(text).filter(isKnown)];
  if (plain.length > 0) return plain;
  const clusterIps = [...words].filter((word) => network.clusterIps.has(word));
  if (clusterIps.length > 0) return clusterIps.map((host) => ({ host, port: 0 }));
  return targets.filter(({ host, place }) => place.scope !== 'loopback' && words.has(host));
}

function targetsOf(member: Member, network: Network): Target[] {
  const targets: Target[] = [];
  const find = (place: Place, address: Address): Target[] =>
    targets.filter((target) => keyOf(target.place, target) === keyOf(place, address));
  for (const configured of configuredAddresses(member, network.inventory)) {
    const { host, port } = configured;
    const place = locate(host, network);
    const repeated = find(place, configured).some((target) => target.port === port || port === 0);
    if (!repeated) targets.push({ host, port, place, configured, errors: [] });
  }
  const configured = [...targets];
  for (const error of member.facts.errors) {
    for (const address of namedIn(error, configured, network)) {
      const place = locate(address.host, network);
      const known = find(place, address);
      // A server's own errors name its own address, and those of its clients.
      const isOwn =
        member.facts.services.includes(`Service/${place.name}`) ||
        member.pods.some((pod) => pod.status?.podIP === address.host);
      if (known.length === 0 && (isOwn || (isIp(address.host) && place.scope === 'external' && address.port === 53)))
        continue;
      const target = known.find(({ port }) => port === address.port) ?? known[0] ?? { ...address, place, errors: [] };
      if (known.length === 0) targets.push(target);
      if (!target.errors.includes(error)) target.errors.push(error);
    }
  }
  return targets.filter(({ place, errors }) => place.scope !== 'loopback' || errors.length > 0);
}

/** A caller often logs its callee's error. An address that it has only from there is the callee's call, not its own. */
function withoutRelayed(own: Target[], all: Map<string, Target[]>, { services }: Network): Target[] {
  const leadsTo = (from: Target, relayed: Target, depth: number): boolean =>
    (services.get(from.place.name)?.backends ?? [])
      .flatMap((backend) => all.get(backend) ?? [])
      .some(
        (next) =>
          next.configured &&
          (keyOf(next.place, next) === keyOf(relayed.place, relayed) ||
            (depth > 0 && leadsTo(next, relayed, depth - 1))),
      );
  return own.filter((target) => {
    const via = target.configured ? undefined : own.find((other) => other.configured && leadsTo(other, target, 1));
    via?.errors.push(...target.errors.filter((error) => !via.errors.includes(error)));
    return !via;
  });
}

function callFacts(member: Member, target: Target, network: Network): CallFacts | undefined {
  const { inventory, services, members } = network;
  const { host, port, place, configured, errors } = target;
  const cite = configured ? inventory.sheets.field(configured.holder, configured.field) : errors[0]?.cite;
  if (!cite) return undefined;
  const local = place.scope === 'local';
  const service = local ? services.get(place.name) : undefined;
  const remote = inventory.snapshot.remoteServices.find(
    ({ name, namespace }) => name === place.name && namespace === place.namespace,
  );
  const backends = service?.backends.flatMap((ref) => members.get(ref) ?? []) ?? [];
  const offered = service?.ports.find((candidate) => candidate.port === port);
  const clusterIP = service && inventory.get<Service>(service.ref)?.spec?.clusterIP;
  // Pods are reached directly through a headless Service or by their own address, whatever ports the Service lists.
  const direct = !clusterIP || clusterIP === 'None' || (isIp(host) && host !== clusterIP);
  const namesake =
    local && !service
      ? [...members.values()].find(({ facts }) => facts.name === place.name && facts.services.length === 0)
      : undefined;
  const ownChanges = member.facts.changes.filter(
    ({ field, to, recent }) =>
      recent && (field.startsWith(configured?.field ?? '\n') || to.includes(host) || (port > 0 && to === String(port))),
  );
  const callee = backends[0]?.template.metadata?.labels;
  const judged = place.scope !== 'loopback' && (callee !== undefined || !local);
  return {
    caller: member.ref,
    host,
    port,
    address: port ? `${host}:${port}` : host,
    setting: configured?.setting ?? '',
    holder: refOf(configured?.holder ?? member.object),
    scope: place.scope,
    namespace: place.namespace,
    service: place.name ? `Service/${place.name}` : '',
    state: local ? inventory.presence('Service', place.name) : remote ? 'present' : 'unknown',
    readyEndpoints: (service ?? remote)?.readyEndpoints ?? 0,
    offeredPorts: (direct ? service?.podPorts : service?.ports.map((candidate) => candidate.port)) ?? [],
    portOffered:
      port === 0 || offered !== undefined || (direct && (!service?.podPorts.length || service.podPorts.includes(port))),
    backends: service?.backends ?? [],
    similar:
      service || !place.name ? '' : services.has(place.name) ? place.name : mostSimilar(place.name, services.keys()),
    namesake: namesake?.ref ?? '',
    errors,
    unplacedErrors: [],
    pastErrors: [],
    changes: configured?.holder.kind === 'ConfigMap' ? recentEdits(configured.holder, inventory) : ownChanges,
    calleeChanges: [
      ...(service?.changes ?? []),
      ...backends.flatMap(({ facts }) => [...facts.changes, ...facts.configChanges]),
    ]
      .filter(({ recent }) => recent)
      .sort((a, b) => b.at - a.at),
    quietPeers: [],
    failingPeers: [],
    ...(judged
      ? denial(
          member.template.metadata?.labels ?? {},
          callee,
          offered?.targetNumber ?? (local && direct ? port : 0),
          inventory,
        )
      : { deniedBy: [], deniedDirection: '' }),
    cite,
  };
}

/** Many clients don't say which server they mean. It is the only one, or the only one whose name shares a word with the error. */
function addUnplacedErrors(calls: CallFacts[], errors: LogFacts[]): void {
  const candidates = calls.filter(({ state, scope }) => state !== 'missing' && scope !== 'loopback');
  for (const error of errors.filter((one) => !calls.some((call) => call.errors.includes(one)))) {
    const text = error.text.slice(0, MAX_ERROR_TEXT).toLowerCase();
    const wordsOf = ({ host, setting }: CallFacts): string[] =>
      `${host.split('.')[0]} ${setting.replace(/^(env|key) /, '').split(' ')[0]}`.toLowerCase().match(/[a-z]{5,}/g) ??
      [];
    const named = candidates.filter((call) => wordsOf(call).some((word) => text.includes(word)));
    const [only, other] = named.length > 0 ? named : candidates;
    if (!other) only?.unplacedErrors.push(error);
  }
}

/** Errors about a call that have stopped. Those from the time of a callee's past revision are that revision's too. */
function addPastErrors(call: CallFacts, caller: Member, { inventory, members }: Network): void {
  const clusterIP = inventory.get<Service>(call.service)?.spec?.clusterIP ?? call.host;
  const logs = caller.facts.pods.flatMap((pod) => pod.containers.flatMap((container) => container.logs));
  call.pastErrors = logs
    .filter(({ level, count, ongoing, last }) => isTrouble(level) && !ongoing && count > 2 && inventory.isRecent(last))
    .filter(({ message }) => message.includes(call.host) || message.includes(clusterIP))
    .sort(byWeight);
  for (const past of call.backends.flatMap((ref) => members.get(ref)?.facts.pastRevisions ?? [])) {
    past.errors.push(...call.pastErrors.filter(({ since }) => since >= past.start && since < past.end));
  }
}

/** Gives each workload its calls: the addresses in its settings and in its errors. */
export function addCalls(members: Member[], services: ServiceFacts[], inventory: Inventory): void {
  const byIp = new Map<string, string>();
  const clusterIps = new Set<string>();
  for (const { facts, pods } of members) {
    const name = facts.services[0]?.slice('Service/'.length);
    for (const { status } of pods) if (name && status?.podIP) byIp.set(status.podIP, name);
  }
  for (const { spec, metadata } of inventory.all<Service>('Service')) {
    if (!spec?.clusterIP || !isIp(spec.clusterIP)) continue;
    byIp.set(spec.clusterIP, metadata.name);
    clusterIps.add(spec.clusterIP);
  }
  const network: Network = {
    inventory,
    services: new Map(services.map((service) => [service.name, service])),
    members: new Map(members.map((member) => [member.ref, member])),
    byIp,
    clusterIps,
  };
  const targets = new Map(members.map((member) => [member.ref, targetsOf(member, network)]));
  const byCallee = new Map<string, CallFacts[]>();
  for (const member of members) {
    const own = withoutRelayed(targets.get(member.ref) ?? [], targets, network);
    const calls = own.flatMap((target) => callFacts(member, target, network) ?? []);
    const local = calls.filter(({ scope, state }) => scope === 'local' && state === 'present');
    addUnplacedErrors(calls, member.facts.errors);
    member.facts.calls = calls;
    member.facts.callees = unique(local.map(({ service }) => service));
    for (const call of local) addPastErrors(call, member, network);
    for (const call of member.facts.ready > 0 || member.facts.errors.length > 0 ? local : [])
      append(byCallee, call.service, call);
  }
  for (const calls of byCallee.values()) {
    const callers = (failing: boolean): string[] =>
      unique(
        calls
          .filter(({ errors, unplacedErrors }) => errors.length + unplacedErrors.length > 0 === failing)
          .map(({ caller }) => caller),
      ).slice(0, 10);
    const [quiet, failing] = [callers(false), callers(true)];
    for (const call of calls) {
      call.quietPeers = quiet.filter((peer) => peer !== call.caller);
      call.failingPeers = failing.filter((peer) => peer !== call.caller);
    }
  }
}
