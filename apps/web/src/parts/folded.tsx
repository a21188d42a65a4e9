import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Shows only the first few lines of something tall, until the reader asks for the rest. */
export function Folded({ children }: { children: ComponentChildren }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);
  const [isCut, setCut] = useState(false);
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element?.firstElementChild) return undefined;
    const measure = () => setCut(element.scrollHeight > element.clientHeight + 1);
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, [isOpen]);

  return (
    <div>
      <div class="folded" ref={frame} data-open={isOpen} data-cut={isCut}>
        <div>{children}</div>
      </div>
      {(isOpen || isCut) && (
        <button class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
