/** Yields the JSON payloads of a server-sent event stream, one batch for each read from the network. */
export async function* readEvents<T>(response: Response): AsyncGenerator<T[]> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  if (!reader) return;
  let unfinished = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (unfinished + read.value).split('\n');
    unfinished = lines.pop() ?? '';
    yield lines
      .filter((line) => line.startsWith('data:'))
      .map((line) => line.slice('data:'.length).trim())
      .filter((data) => data !== '[DONE]')
      .map((data): T => JSON.parse(data));
  }
}
