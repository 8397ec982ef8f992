import { z } from 'zod';
import { actionSchema } from '@/lib/model/actions/action';
import { clusterItemSchema } from '@/lib/model/api/clusters';
import { type Endpoint, PATH_PARAMETER } from '@/lib/model/api/endpoint';
import { problemDetailsSchema } from '@/lib/model/api/problem-details';
import { ENDPOINTS } from '@/lib/model/api/registry';
import { detailSchema } from '@/lib/model/diagnosis/detail';
import { causeSchema, findingSchema } from '@/lib/model/diagnosis/finding';
import { planSchema } from '@/lib/model/actions/plan';
import { refSchema } from '@/lib/model/objects/ref';
import { sentenceSchema } from '@/lib/model/text/sentence';
import { judgementSchema } from '@/lib/model/controllers/verdict';
import { VERSION } from './version';

export type JsonSchema = z.core.JSONSchema.JSONSchema;
type Content = Record<string, { schema: JsonSchema }>;

export interface Operation {
  summary: string;
  parameters: { name: string; in: 'path' | 'query'; required: boolean; schema: JsonSchema }[];
  requestBody?: { required: true; content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export type OpenApiDocument = {
  openapi: string;
  info: { title: string; version: string };
  paths: Record<string, Record<string, Operation>>;
  security: Record<string, never[]>[];
  components: { schemas: Record<string, JsonSchema>; securitySchemes: Record<string, object> };
};

const BEARER = { type: 'http', scheme: 'bearer', description: 'A Kubernetes token, under --auth oidc' };

const NAMED = {
  Action: actionSchema,
  Cause: causeSchema,
  Cluster: clusterItemSchema,
  Detail: detailSchema,
  Finding: findingSchema,
  Judgement: judgementSchema,
  Plan: planSchema,
  Problem: problemDetailsSchema,
  Ref: refSchema,
  Sentence: sentenceSchema,
};

/** As input, an object is left open to further fields, which is what later versions add. */
const CONVERSION = { io: 'input', unrepresentable: 'any' } as const;

function parametersOf({ path, query = z.object() }: Endpoint): Operation['parameters'] {
  const { properties = {}, required = [] } = z.toJSONSchema(query, CONVERSION);
  return [
    ...[...path.matchAll(PATH_PARAMETER)].map(([, name = '']) => ({
      name,
      in: 'path' as const,
      required: true,
      schema: { type: 'string' as const },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query' as const,
      required: required.includes(name),
      schema: schema as JsonSchema,
    })),
  ];
}

/** `GET /api/v1/clusters/{name}/findings` is `GetClustersByNameFindings`. */
function nameOf({ method, path }: Endpoint): string {
  const words =
    `${method.toLowerCase()} ${path.replace('/api/v1', '').replaceAll('{', 'by ')}`.match(/\w+/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

export function openApiDocument(): OpenApiDocument {
  const components = z.registry<{ id: string }>();
  const uri = (id: string): string => `#/components/schemas/${id}`;
  const content = (type: string, schema: z.ZodType, id: string): Content => {
    if (!components.has(schema)) components.add(schema, { id });
    return { [type]: { schema: { $ref: uri(components.get(schema)?.id ?? id) } } };
  };
  for (const [id, schema] of Object.entries(NAMED)) components.add(schema, { id });

  const paths: OpenApiDocument['paths'] = {};
  for (const endpoint of ENDPOINTS) {
    const {
      method,
      path,
      summary,
      body,
      accepts,
      response,
      produces = 'application/json',
      status = 200,
    } = endpoint;
    const name = nameOf(endpoint);
    const accepted = body
      ? content('application/json', body, `${name}Body`)
      : accepts && { [accepts]: { schema: {} } };
    (paths[path] ??= {})[method.toLowerCase()] = {
      summary,
      parameters: parametersOf(endpoint),
      requestBody: accepted ? { required: true, content: accepted } : undefined,
      responses: {
        [status]: {
          description: 'Success',
          content: status === 204 ? undefined : content(produces, response, `${name}Answer`),
        },
        default: {
          description: 'An error',
          content: content('application/problem+json', problemDetailsSchema, 'Problem'),
        },
      },
    };
  }
  const { schemas } = z.toJSONSchema(components, { ...CONVERSION, uri });
  for (const schema of Object.values(schemas)) {
    // An `$id` would make each `$ref` inside resolve against it, and not against the document.
    delete schema.$id;
    delete schema.$schema;
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Ownerscope', version: VERSION },
    paths,
    // The empty entry stands for the other modes of sign-in.
    security: [{}, { token: [] }],
    components: { schemas, securitySchemes: { token: BEARER } },
  };
}
