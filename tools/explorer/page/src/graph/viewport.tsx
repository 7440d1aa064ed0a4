// A picture that can be panned and zoomed. Panning is the browser's own scrolling, which draws nothing again.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { clamp, useSize } from '../util';

interface Props {
  label: string;
  picture: { width: number; height: number };
  /** When this changes, the first element that one of the selectors finds is brought into view. */
  reveal: { key: string; selectors: string[] };
  onPick?: (target: Element) => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ComponentChildren;
}

const kZoomStep = 1.25;

export function Viewport({ label, picture, reveal, onPick, onKeyDown, children }: Props) {
  const { ref, width, height } = useSize<HTMLDivElement>();
  const [chosenZoom, setZoom] = useState<number>();
  const wholeZoom = Math.min(width / picture.width, height / picture.height, 1.3);
  // At first it shows all of the picture if that can be read, or else all of its width if that can.
  const firstZoom = useMemo(
    () => (wholeZoom >= 0.85 ? wholeZoom : clamp(width / picture.width, 0.85, 1)),
    [width, height],
  );
  const zoom = chosenZoom ?? firstZoom;
  const anchor = useRef<{ x: number; y: number; clientX: number; clientY: number } | undefined>(undefined);
  const drag = useRef<{ hasMoved: boolean } | undefined>(undefined);

  /** Keeps the point under these coordinates where it is. */
  function zoomTo(wanted: number, at?: { clientX: number; clientY: number }) {
    const [frame, drawing] = [ref.current!, ref.current!.firstElementChild!].map((element) =>
      element.getBoundingClientRect(),
    );
    const { clientX, clientY } = at ?? { clientX: frame.x + width / 2, clientY: frame.y + height / 2 };
    anchor.current = { x: (clientX - drawing.x) / zoom, y: (clientY - drawing.y) / zoom, clientX, clientY };
    setZoom(clamp(wanted, Math.min(wholeZoom, 0.5), 3));
  }

  useLayoutEffect(() => {
    if (!anchor.current) return;
    const { x, y, clientX, clientY } = anchor.current;
    const drawing = ref.current!.firstElementChild!.getBoundingClientRect();
    ref.current!.scrollBy(drawing.x + x * zoom - clientX, drawing.y + y * zoom - clientY);
    anchor.current = undefined;
  }, [zoom]);

  useLayoutEffect(() => {
    const frame = ref.current!.getBoundingClientRect();
    const found = reveal.selectors
      .map((selector) => ref.current!.querySelectorAll(selector))
      .find((all) => all.length > 0);
    const boxes = [...(found ?? [])].map((element) => element.getBoundingClientRect());
    const isInView = (box: DOMRect) =>
      box.top >= frame.top &&
      box.bottom <= frame.bottom &&
      box.left >= frame.left &&
      box.left + Math.min(box.width, width / 1.2) <= frame.right;
    if (width === 0 || boxes.length === 0 || boxes.some(isInView)) return;
    const [box] = boxes;
    const fitsAcross = box.left >= frame.left && box.right <= frame.right;
    const across = fitsAcross ? 0 : box.x - frame.x - Math.max((width - box.width) / 2, 8);
    ref.current!.scrollBy(across, box.y - frame.y - height / 3);
  }, [reveal.key, width > 0]);

  const zoomKeys: Record<string, number | undefined> = {
    '+': zoom * kZoomStep,
    '=': zoom * kZoomStep,
    '-': zoom / kZoomStep,
    '0': wholeZoom,
  };
  return (
    <div class="viewport">
      <div
        ref={ref}
        class="scroller"
        tabIndex={0}
        role="group"
        aria-label={label}
        onKeyDown={(event) => {
          const wanted = zoomKeys[event.key];
          if (wanted !== undefined && !event.ctrlKey && !event.metaKey) zoomTo(wanted);
          else onKeyDown?.(event);
        }}
        onWheel={(event) => {
          if (!event.ctrlKey) return;
          event.preventDefault();
          zoomTo(zoom * Math.exp(-clamp(event.deltaY, -40, 40) / 200), event);
        }}
        onPointerDown={() => (drag.current = { hasMoved: false })}
        onPointerMove={(event) => {
          if (event.buttons !== 1 || event.pointerType !== 'mouse' || !drag.current) return;
          if (Math.abs(event.movementX) + Math.abs(event.movementY) > 2) drag.current.hasMoved = true;
          ref.current!.scrollBy(-event.movementX, -event.movementY);
        }}
        onClick={(event) => !drag.current?.hasMoved && onPick?.(event.target as Element)}
      >
        <svg
          width={Math.floor(picture.width * zoom)}
          height={Math.floor(picture.height * zoom)}
          viewBox={`0 0 ${picture.width} ${picture.height}`}
        >
          {children}
        </svg>
      </div>
      <div class="zoom">
        <button aria-label="Zoom out" onClick={() => zoomTo(zoom / kZoomStep)}>
          −
        </button>
        <button aria-label="Zoom in" onClick={() => zoomTo(zoom * kZoomStep)}>
          +
        </button>
        <button onClick={() => zoomTo(wholeZoom)}>Fit</button>
      </div>
    </div>
  );
}
