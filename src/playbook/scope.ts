import { celError } from '@bufbuild/cel';
import type { Evaluation } from './cel-functions.ts';
import { fromCel, toCel } from './cel-values.ts';
import { evaluate, type Variables } from './expression.ts';
import { templateParts } from './template.ts';
import { spoken } from './wording.ts';

/** The names that a walk's expressions can use. A scope sees those of the scopes that it came from. */
export class Scope {
  constructor(
    private readonly evaluation: Evaluation,
    private readonly variables: Variables = Object.create(null),
  ) {}

  with(values: Record<string, unknown>): Scope {
    const variables: Variables = Object.create(this.variables);
    for (const [name, value] of Object.entries(values)) Object.defineProperty(variables, name, { value: toCel(value) });
    return new Scope(this.evaluation, variables);
  }

  /** Each is computed when first used, so their order doesn't matter: the API server doesn't keep it. */
  letting(expressions: Record<string, string> | undefined): Scope {
    if (!expressions) return this;
    const variables: Variables = Object.create(this.variables);
    for (const [name, source] of Object.entries(expressions)) {
      let value: Variables[string] | undefined;
      const get = (): Variables[string] => {
        if (value === undefined) {
          value = celError(`${name} depends on itself`);
          try {
            value = evaluate(source, variables, this.evaluation);
          } catch (error) {
            value = celError(error);
          }
        }
        return value;
      };
      Object.defineProperty(variables, name, { get });
    }
    return new Scope(this.evaluation, variables);
  }

  value(source: string): unknown {
    return fromCel(evaluate(source, this.variables, this.evaluation));
  }

  /** An absent condition holds. */
  holds(source: string | undefined): boolean {
    const value = source === undefined || this.value(source);
    if (typeof value !== 'boolean') throw new Error(`${source?.slice(0, 80)}: it is not true or false`);
    return value;
  }

  /** Values are put in as text and never read as templates again. */
  text(template: string, quote: (value: string) => string = String): string {
    const said = (source: string): string => {
      const value = this.value(source);
      // A clause begins with the space that sets it apart.
      return quote(typeof value === 'string' && value.startsWith(' ') ? ` ${spoken(value)}` : spoken(value));
    };
    let whole = '';
    for (const { text, isExpression } of templateParts(template)) {
      const part = isExpression ? said(text) : text;
      // A quoted error rarely ends with a full stop, and the clause after it is a new sentence.
      whole += isExpression && /^ [A-Z]/.test(part) && /[^.!?:…\s]$/.test(whole) ? `.${part}` : part;
    }
    return whole.trim();
  }

  /** A template that is one expression keeps the type of a number or a truth value. */
  argument(template: string): unknown {
    const [only, ...more] = templateParts(template);
    const value = only?.isExpression && more.length === 0 ? this.value(only.text) : undefined;
    return typeof value === 'number' || typeof value === 'boolean' ? value : this.text(template);
  }
}
