// The <vob-route> element, which vobroute.js defines. Its attributes are `src`, `t`, `slide` and `controls`.

/**
 * A number, boolean or string; an array for a vector or a list; or a string as in a .wrl file. An SFTime also takes
 * "now". A string field takes anything else as its JSON, which is how a table arrives.
 */
export type FieldValue = number | boolean | string | null | object;

/** A call before the scene has loaded waits for it. Each promise rejects if the scene cannot be played. */
export interface VobRouteElement extends HTMLElement {
  /** Resolves when the first picture is drawn. */
  readonly ready: Promise<void>;
  /** Seconds on the scene's clock. */
  readonly currentTime: number;
  readonly paused: boolean;
  /** Sends an event to "NODE.field", in the next frame. Rejects if there is no such input, or the value does not fit. */
  send(field: string, value: FieldValue): Promise<void>;
  /** Calls back after each event of the output "NODE.field". Returns a function that ends that. */
  listen<Value = FieldValue>(field: string, callback: (value: Value) => void): () => void;
  /** Goes to that time, in the next frame. Of the events on the way, a listener gets only the last. */
  seek(seconds: number): Promise<void>;
  play(): Promise<void>;
  pause(): Promise<void>;
}

declare global {
  interface HTMLElementTagNameMap {
    'vob-route': VobRouteElement;
  }
}
