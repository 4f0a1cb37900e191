export interface Call {
  method?: string;
  path: string;
  headers?: Record<string, string>;
  body?: unknown;
}

const DOMAIN = 'abc123.execute-api.eu-west-1.amazonaws.com';
const headersOf = ({ headers }: Call) => ({ host: DOMAIN, 'content-type': 'application/json', ...headers });

/** An event of API Gateway's HTTP API (payload 2.0), with its body in base64. */
export function httpApiEvent(call: Call) {
  const { method = 'POST', path, body } = call;
  return {
    version: '2.0',
    routeKey: `${method} ${path}`,
    rawPath: path,
    rawQueryString: '',
    headers: headersOf(call),
    requestContext: { domainName: DOMAIN, stage: '$default', http: { method, path, sourceIp: '203.0.113.7' } },
    body: body === undefined ? undefined : Buffer.from(JSON.stringify(body)).toString('base64'),
    isBase64Encoded: body !== undefined,
  };
}

/** An event of API Gateway's REST API (payload 1.0). */
export function restApiEvent(call: Call) {
  const { method = 'POST', path, body } = call;
  const headers = headersOf(call);
  return {
    resource: path,
    path,
    httpMethod: method,
    headers,
    multiValueHeaders: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, [value]])),
    queryStringParameters: null,
    requestContext: { domainName: DOMAIN, stage: 'live', identity: { sourceIp: '203.0.113.7' } },
    body: body === undefined ? null : JSON.stringify(body),
    isBase64Encoded: false,
  };
}
