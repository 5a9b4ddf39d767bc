import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { findModel } from "../../models/catalog.ts";
import { useAsync } from "../controls/async.tsx";
import { Notice } from "../controls/notice.tsx";
import { revision } from "./downloads.ts";
import { FolderButton } from "./folder-button.tsx";
import { ModelStatus } from "./model-status.tsx";
import { survey } from "./survey.ts";
import "./models.css";

/** Those of a plan's models that this browser lacks, each with the way to get it. */
export function NeededModels({ specs }: { specs: string[] }): JSX.Element {
  return (
    <>
      {[...new Set(specs)].map((spec) => (
        <NeededModel key={spec} spec={spec} />
      ))}
    </>
  );
}

function NeededModel({ spec }: { spec: string }): JSX.Element | null {
  const { value, error } = useAsync(() => survey(spec), [revision.value]);
  // One that was missing stays in view, to say that it is ready.
  const wasMissing = useRef(false);
  wasMissing.current ||= error !== undefined || value?.stored === false;
  if (!wasMissing.current) return null;
  const { label, source, downloadBytes } = findModel(spec);
  // An imported plan may name any address, so the reader sees it before agreeing.
  const name = downloadBytes ? label : source;
  return (
    <div class="model-picker needed-model" role="group" aria-label={`Needed model ${label}`}>
      <p>
        This needs <b>{name}</b>.
      </p>
      <Notice kind="error">{error}</Notice>
      {value && <ModelStatus {...value} unsized />}
      {value?.isFolder && !value.stored && (
        <div class="row">
          <FolderButton as={spec} />
        </div>
      )}
    </div>
  );
}
