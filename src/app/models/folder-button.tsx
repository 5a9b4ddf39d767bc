import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { LoadProgress } from "../../models/model.ts";
import { useAction } from "../controls/async.tsx";
import { FileButton } from "../controls/fields.tsx";
import { Notice } from "../controls/notice.tsx";
import { revision } from "./downloads.ts";
import { keepFolder } from "./folders.ts";

interface FolderButtonProps {
  /** The name to keep the model under, where a plan has given it one. */
  as?: string;
  onStart?: () => void;
  onKept?: (spec: string) => void;
}

/** Copies a model from the user's folder into this browser. */
export function FolderButton({ as, onStart, onKept }: FolderButtonProps): JSX.Element {
  const [copying, setCopying] = useState<LoadProgress>();
  const keep = useAction(async (files: File[]) => {
    onStart?.();
    try {
      const spec = await keepFolder(files, setCopying, as);
      onKept?.(spec);
    } finally {
      setCopying(undefined);
      revision.value++;
    }
  });
  return (
    <>
      <FileButton folder onFiles={keep.run}>
        Choose a folder
      </FileButton>
      {copying && <progress aria-label={copying.stage} value={copying.done} />}
      <Notice kind="error">{keep.error}</Notice>
    </>
  );
}
