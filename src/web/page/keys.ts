import { useEffect, useRef } from 'preact/hooks';

/** Single keys, which do nothing while someone types. Escape leaves a field. */
export function useKeys(keys: Record<string, () => void>): void {
  const latest = useRef(keys);
  latest.current = keys;
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const field = (event.target as Element).closest<HTMLElement>('input, textarea, select');
      if (field && event.key === 'Escape') field.blur();
      const handler = latest.current[event.key];
      if (!handler || field || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      handler();
    };
    addEventListener('keydown', onKey);
    return (): void => removeEventListener('keydown', onKey);
  }, []);
}
