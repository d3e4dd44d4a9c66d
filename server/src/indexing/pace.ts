// Says when another parsing thread is worth its start. Each one compiles the extractors again, which takes about two
// seconds of CPU, so the answer goes by how long the rest of the work would take at the present pace.

const MAX_WORKERS = 3;
const SAMPLE_MILLISECONDS = 400;
const WORTH_A_SPARE_CORE_MILLISECONDS = 2000;
/** Git and V8's own threads keep one core partly busy. */
const WORTH_THE_LAST_CORE_MILLISECONDS = 8000;
/** The last core is not given away on a short sample: the pace triples while the extractors are being compiled. */
const LONG_SAMPLE_MILLISECONDS = 2000;

export class Pace {
  private workers = 0;
  private sample: { time: number; done: number } | undefined;

  constructor(private readonly cores: number) {}

  /** Call it as files are finished. When it says yes, it takes the worker to have been started. */
  wantsWorker(time: number, done: number, total: number): boolean {
    const earlier = (this.sample ??= { time, done });
    const freeCores = this.cores - 1 - this.workers;
    if (time - earlier.time < (freeCores > 1 ? SAMPLE_MILLISECONDS : LONG_SAMPLE_MILLISECONDS)) return false;
    this.sample = { time, done };
    const remaining = ((time - earlier.time) * (total - done)) / (done - earlier.done);
    const worth = freeCores > 1 ? WORTH_A_SPARE_CORE_MILLISECONDS : WORTH_THE_LAST_CORE_MILLISECONDS;
    if (freeCores < 1 || this.workers === MAX_WORKERS || remaining < worth) return false;
    this.workers++;
    return true;
  }
}
