import { type RefCallback, useCallback, useState } from 'react';

/** Whether the element has come within a screen or so of the viewport. Once true, it stays so. */
export function useNear(): [near: boolean, ref: RefCallback<HTMLElement>] {
  const [near, setNear] = useState(false);
  const ref = useCallback((element: HTMLElement | null) => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
        setNear(true);
        observer.disconnect();
      },
      { rootMargin: '800px 0px' },
    );
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [near, ref];
}
