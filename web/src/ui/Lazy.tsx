import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

interface Props {
  /** What it will take, as a CSS length, so that the page does not jump. */
  height: string;
  isEager?: boolean;
  children: () => ComponentChildren;
}

/** Draws its content only once that is near the screen. */
export function Lazy({ height, isEager, children }: Props) {
  const place = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);

  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setNear(true),
      { rootMargin: "1000px" },
    );
    if (place.current) observer.observe(place.current);
    return () => observer.disconnect();
  }, [isNear, isEager]);

  return isNear || isEager ? <>{children()}</> : <div ref={place} style={{ height }} />;
}
