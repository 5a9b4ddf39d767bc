import type { JSX } from "preact";

export default function Bench(): JSX.Element {
  return <h1>What happens when an agent hears an old message as if it were new?</h1>;
}
