import { gunzipSync } from "fflate";
import { decompress } from "fzstd";
import {
  type Compressors,
  parquetMetadataAsync,
  type ParquetParsers,
  parquetRead,
  parquetSchema,
  type SchemaTree,
} from "hyparquet";
import { InputError, messageOf } from "../core/input-error.ts";
import { sum } from "../stats/describe.ts";
import { bytesText } from "./cells.ts";
import { DEEPEST } from "./jsonl.ts";
import { isoText } from "./times.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import type { Contents, Reading } from "./reading.ts";
import { HEAD_ROWS, TableReader } from "./table.ts";
import type { TableRow } from "./columns.ts";

/** hyparquet itself reads Snappy, which pandas writes. Polars writes Zstandard. */
const compressors: Compressors = {
  GZIP: (page, length) => gunzipSync(page, { out: new Uint8Array(length) }),
  ZSTD: (page, length) => decompress(page, new Uint8Array(length)),
};

/** By default these become a Date, which keeps only milliseconds. */
const parsers: Partial<ParquetParsers> = {
  timestampFromMicroseconds: (count) => isoText(count * 1000n),
  timestampFromNanoseconds: isoText,
};

/** A column, and then the fields of a struct, each as its path. */
function pathsIn({ element, children, path }: SchemaTree): string[][] {
  const isStruct = !element.converted_type && !element.logical_type && element.repetition_type !== "REPEATED";
  return [path, ...(isStruct && path.length < DEEPEST ? children.flatMap(pathsIn) : [])];
}

/** hyparquet cannot decode these types, so such a column is taken as empty. */
function isReadable({ element, children }: SchemaTree): boolean {
  return !["INTERVAL", "BSON"].includes(element.converted_type ?? "") && children.every(isReadable);
}

export async function readParquet(blob: Blob, reading: Reading): Promise<Contents> {
  const file = {
    byteLength: blob.size,
    slice: (start: number, end?: number) => blob.slice(start, end).arrayBuffer(),
  };
  const { metadata, tree, groups } = await unlessDamaged(async () => {
    const metadata = await parquetMetadataAsync(file);
    const groups = metadata.row_groups.map(({ num_rows, columns }) => ({
      rows: Number(num_rows),
      bytes: sum(columns.map(({ meta_data }) => Number(meta_data?.total_uncompressed_size))),
      values: sum(columns.map(({ meta_data }) => Number(meta_data?.num_values))),
    }));
    return { metadata, groups, tree: parquetSchema(metadata).children };
  });
  const count = sum(groups.map(({ rows }) => rows));
  checkLimit(count, LIMITS.messages, "messages");
  checkLimit(sum(groups.map(({ bytes }) => bytes)), LIMITS.textBytes, "bytes once inflated");
  if (groups.some(({ values }) => values > LIMITS.rowGroupValues)) {
    throw new InputError(
      `A row group has more than ${LIMITS.rowGroupValues.toLocaleString("en")} values, which is the limit. Save the file with a smaller row_group_size.`,
    );
  }

  const paths = tree.flatMap(pathsIn);
  const readable = new Set(tree.filter(isReadable).map(({ element }) => element.name));

  async function rowsOf(places: number[], rowStart: number, rowEnd: number): Promise<TableRow[]> {
    const columns = [...new Set(places.map((place) => paths[place][0]))].filter((name) => readable.has(name));
    const indexOf = new Map(columns.map((name, index) => [name, index]));
    const indexes = paths.map(([name]) => indexOf.get(name) as number);
    let rows: unknown[][] = [];
    const onComplete = (all: unknown[][]): unknown => (rows = all);
    await unlessDamaged(() =>
      parquetRead({
        file,
        metadata,
        compressors,
        parsers,
        utf8: false,
        columns,
        rowStart,
        rowEnd,
        onComplete,
      }),
    );
    return rows.map((cells, row) => ({
      line: rowStart + row + 1,
      cellAt(place) {
        let cell = cells[indexes[place]];
        const path = paths[place];
        for (let depth = 1; depth < path.length; depth++)
          cell = (cell as Record<string, unknown>)?.[path[depth]];
        return cell instanceof Uint8Array ? bytesText(cell) : cell;
      },
    }));
  }

  const table = new TableReader(
    paths.map((path) => path.join(".")),
    await rowsOf([...paths.keys()], 0, Math.min(count, HEAD_ROWS)),
    reading,
    "Row",
  );
  let start = 0;
  for (const { rows } of groups) {
    for (const row of await rowsOf(table.used(), start, (start += rows))) table.add(row);
    reading.onProgress(start / count);
  }
  return table.finish();
}

async function unlessDamaged<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const codec = /unsupported compression codec: (\w+)/.exec(messageOf(error))?.[1];
    throw new InputError(
      codec
        ? `The file is compressed with ${codec}. Save it with snappy, zstd or gzip.`
        : `The file is not whole Parquet: it is damaged or cut short (${messageOf(error)}).`,
    );
  }
}
