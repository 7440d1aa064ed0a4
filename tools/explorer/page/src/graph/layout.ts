// Places boxes in layers. It may take seconds, so a worker does it.

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface LayoutRequest {
  boxes: { id: number; width: number; height: number; group?: number }[];
  /** Boxes of one group stay together, and nothing else comes between them. */
  groups: { id: number; group?: number }[];
  edges: { from: number; to: number; weight: number }[];
  /** Between neighbours in a layer. */
  gap: number;
}

export interface Layout {
  boxes: Map<number, Box>;
  /** The bends of each edge. */
  routes: Map<string, Point[]>;
}

export const edgeKey = (from: number, to: number) => `${from}>${to}`;

let worker: Worker | undefined;
let isBusy = false;

/** A request that is still under way is dropped, and never answered. */
export function layOut(request: LayoutRequest): Promise<Layout> {
  if (!worker || isBusy) {
    worker?.terminate();
    worker = new Worker(URL.createObjectURL(new Blob([document.getElementById('layout-worker')!.textContent])));
  }
  isBusy = true;
  worker.postMessage(request);
  return new Promise((resolve) => {
    worker!.onmessage = ({ data }: MessageEvent<Layout>) => {
      isBusy = false;
      resolve(data);
    };
  });
}
