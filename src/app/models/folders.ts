import { InputError } from "../../core/input-error.ts";
import { folderUrl } from "../../models/browser-shelf.ts";
import { findModel } from "../../models/catalog.ts";
import { host } from "../../models/host-browser.ts";
import { identityOf, shortIdentity } from "../../models/identity.ts";
import type { LoadOptions } from "../../models/model.ts";
import { store } from "../../models/pieces.ts";
import { modelFiles } from "../../models/tfjs/files.ts";
import { sum } from "../../stats/describe.ts";
import { deleteModel } from "./storage.ts";

type OnProgress = LoadOptions["onProgress"];

/**
 * Checks a folder that the user chose, copies its model into the cache, and returns the model's name in plans.
 * A page sees only a folder's last name. Where another model has that, this one's is marked with its identity.
 */
export async function keepFolder(chosen: File[], onProgress: OnProgress, as?: string): Promise<string> {
  const name = chosen[0].webkitRelativePath.split("/")[0];
  const folder = async (file: string) => chosen.find((held) => held.webkitRelativePath === `${name}/${file}`);
  const { contents } = await modelFiles({ ...host, folder: () => folder }, `./${name}`, {});
  const identity = await identityOf(contents, name, { onProgress });
  const mark = `@${shortIdentity(identity)}`;
  if (as && /@[\da-f]{8}$/.test(as) && !as.endsWith(mark)) {
    throw new InputError(`This folder holds another model: its contents are ${shortIdentity(identity)}.`);
  }

  const [plain, marked] = [`tfjs:./${name}`, `tfjs:./${name}${mark}`];
  if (!as && (await storedIdentity(marked, onProgress)) === identity) return marked;
  const held = await storedIdentity(as ?? plain, onProgress);
  if (held === identity) return as ?? plain;
  const spec = as ?? (held ? marked : plain);
  await copy(contents, spec, onProgress);
  return spec;
}

async function storedIdentity(spec: string, onProgress: OnProgress): Promise<string | undefined> {
  const { source, label } = findModel(spec);
  const files = await modelFiles(host, source, { offline: true }).catch(() => undefined);
  return files && identityOf(files.contents, label, { onProgress });
}

async function copy(contents: Map<string, Blob>, spec: string, onProgress: OnProgress): Promise<void> {
  const { source, label } = findModel(spec);
  const total = sum([...contents.values()].map(({ size }) => size));
  let copied = 0;
  // What is left of an earlier copy must not mix with this one.
  await deleteModel(spec);
  for (const [name, file] of contents) {
    let at = 0;
    await store(host.downloads, folderUrl(source) + name, async (length) => {
      onProgress?.({ stage: `Copying ${label}`, done: (copied + at) / total });
      return file.slice(at, (at += length));
    });
    copied += file.size;
  }
}
