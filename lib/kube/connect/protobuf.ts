import protobuf, { type Long } from 'protobufjs';
import type { Json } from './json';

export const PROTOBUF = 'application/vnd.kubernetes.protobuf';
const MAGIC = 'k8s\0';

/** What a record is made of, from apimachinery's two generated.proto files. Other fields are skipped unread. */
const SCHEMA = `
  syntax = "proto2";
  message Unknown { optional TypeMeta typeMeta = 1; required List raw = 2; }
  message TypeMeta { optional string kind = 2; }
  message List { required ListMeta metadata = 1; repeated Item items = 2; }
  message ListMeta { optional string resourceVersion = 2; optional string continue = 3; }
  message Item { required ObjectMeta metadata = 1; }
  message ObjectMeta {
    optional string name = 1;
    optional string namespace = 3;
    optional string uid = 5;
    optional string resourceVersion = 6;
    optional Time creationTimestamp = 8;
    optional Time deletionTimestamp = 9;
    optional int64 deletionGracePeriodSeconds = 10;
    map<string, string> labels = 11;
    map<string, string> annotations = 12;
    repeated OwnerReference ownerReferences = 13;
    repeated string finalizers = 14;
    repeated ManagedFieldsEntry managedFields = 17;
  }
  message OwnerReference {
    optional string kind = 1;
    optional string name = 3;
    optional string uid = 4;
    optional string apiVersion = 5;
    optional bool controller = 6;
    optional bool blockOwnerDeletion = 7;
  }
  message ManagedFieldsEntry {
    optional string manager = 1;
    optional Time time = 4;
    optional FieldsV1 fieldsV1 = 7;
    optional string subresource = 8;
  }
  message FieldsV1 { optional string raw = 1; }
  message Time { optional int64 seconds = 1; }
`;
const ENVELOPE = protobuf.parse(SCHEMA).root.lookupType('Unknown');

type Time = { seconds: Long } | null;

/** A field that was not sent reads as its default. */
interface ObjectMeta extends Json {
  creationTimestamp: Time;
  deletionTimestamp: Time;
  deletionGracePeriodSeconds: Long;
  managedFields: { manager: string; time: Time; fieldsV1: { raw: string } | null; subresource: string }[];
}

interface Envelope {
  typeMeta: { kind: string } | null;
  raw: { metadata: Json; items: { metadata: ObjectMeta }[] };
}

function numberIn(message: object | null, field: string): number | undefined {
  if (!message || !Object.hasOwn(message, field)) return undefined;
  return protobuf.util.LongBits.from((message as Json)[field] as Long).toNumber();
}

function dateOf(time: Time): Date | undefined {
  const seconds = numberIn(time, 'seconds');
  return seconds === undefined ? undefined : new Date(seconds * 1000);
}

function metadataOf(sent: ObjectMeta): Json {
  const { name, namespace, uid, resourceVersion, labels, annotations, ownerReferences, finalizers } = sent;
  return {
    name,
    namespace,
    uid,
    resourceVersion,
    labels,
    annotations,
    ownerReferences,
    finalizers,
    creationTimestamp: dateOf(sent.creationTimestamp),
    deletionTimestamp: dateOf(sent.deletionTimestamp),
    deletionGracePeriodSeconds: numberIn(sent, 'deletionGracePeriodSeconds'),
    managedFields: sent.managedFields.map(({ manager, time, fieldsV1, subresource }) => ({
      manager,
      time: dateOf(time),
      fieldsV1: fieldsV1?.raw,
      subresource,
    })),
  };
}

/** A list of metadata as JSON would give it, but with dates, and `fieldsV1` left as text. Nothing for all else. */
export function decodeMetadataList(bytes: Buffer): Json | undefined {
  if (bytes.toString('latin1', 0, MAGIC.length) !== MAGIC) return undefined;
  try {
    const { typeMeta, raw } = ENVELOPE.decode(bytes.subarray(MAGIC.length)) as unknown as Envelope;
    if (!typeMeta?.kind.endsWith('List')) return undefined;
    const items = raw.items.map(({ metadata }) => ({
      kind: 'PartialObjectMetadata',
      metadata: metadataOf(metadata),
    }));
    return { metadata: raw.metadata, items };
  } catch {
    return undefined;
  }
}
