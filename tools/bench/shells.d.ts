// What driver.js gets from shoal-bench, and what it may find in one shell or another.

interface Job {
  kind: 'script' | 'list' | 'awfy' | 'octane';
  path: string;
  entry: string;
  size: number;
  files: string[];
  marker: string;
  moduleFolders: string[];
  comparedSteps: number;
  leastSteps: number;
  mostSteps: number;
  ms: number;
}

declare var require: ((name: string) => any) | undefined;
declare var process: { exit(status?: number): void } | undefined;
declare var std: { loadFile(path: string): string; loadScript(path: string): void } | undefined;
declare var read: (path: string) => string;
declare var load: (path: string) => void;
declare var quit: (status?: number) => void;
declare var preciseTime: (() => number) | undefined;
declare var drainMicrotasks: (() => void) | undefined;
declare var setImmediate: ((callback: (value?: unknown) => void) => void) | undefined;
declare var BenchmarkSuite: {
  RunSuites(runner: {
    NotifyResult(name: string, score: number): void;
    NotifyError(name: string, error: unknown): void;
  }): void;
};
declare function print(text: string): void;
