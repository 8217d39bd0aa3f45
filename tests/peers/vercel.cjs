// Chat routes on Vercel's AI SDK, versions 6 (/6) and 4 (/4). Prints its port.
const http = require("node:http");
const { z } = require("zod");
const ai6 = require("ai");
const ai4 = require("ai4");

const pieces = (text) => text.match(/.{1,5}/gs);
const words = (message) => message.content.map((part) => part.text ?? "").join("");

// What the model does, given the prompt that the SDK made of the request.
function plan(prompt) {
  const last = prompt.at(-1);
  if (last.role === "tool") {
    const { toolName, output, result } = last.content[0];
    const text = toolName === "ask_client" ? `The client found ${output?.value ?? result}.` : "Four are in stock.";
    return { text, source: { sourceType: "url", id: "manual", url: "https://example.com/m", title: "Manual" } };
  }
  const asked = words(last);
  if (asked === "stock") return { text: "Let me look.", tool: "find_part" };
  if (asked === "client") return { text: "Let me look.", tool: "ask_client" };
  if (asked === "roles") return { text: prompt.map((message) => message.role).join(" ") };
  const text = `So far: ${prompt.filter((message) => message.role === "user").map(words).join(" | ")}`;
  return { text, fails: asked === "fail", breaks: asked === "break", long: asked === "long" };
}

const finishReason = (step) => (step.long ? "length" : step.tool ? "tool-calls" : "stop");
const call = (step) => ({ type: "tool-call", toolCallId: crypto.randomUUID(), toolName: step.tool });

function* chunks6(step) {
  yield { type: "text-start", id: "0" };
  for (const delta of pieces(step.text)) yield { type: "text-delta", id: "0", delta };
  if (step.breaks) return;
  if (step.fails) yield { type: "error", error: new Error("The model is gone") };
  yield { type: "text-end", id: "0" };
  if (step.tool) yield { ...call(step), input: '{"part": "seal"}' };
  if (step.source) yield { type: "source", ...step.source };
  const usage = { inputTokens: { total: 10 }, outputTokens: { total: 5 } };
  yield { type: "finish", finishReason: { unified: finishReason(step) }, usage };
}

function* chunks4(step) {
  for (const textDelta of pieces(step.text)) yield { type: "text-delta", textDelta };
  if (step.breaks) return;
  if (step.fails) yield { type: "error", error: new Error("The model is gone") };
  if (step.tool) yield { ...call(step), toolCallType: "function", args: '{"part": "seal"}' };
  if (step.source) yield { type: "source", source: step.source };
  yield { type: "finish", finishReason: finishReason(step), usage: { promptTokens: 10, completionTokens: 5 } };
}

const model = (specificationVersion, chunks) => ({
  specificationVersion,
  provider: "scripted",
  modelId: "scripted",
  supportedUrls: {},
  doStream: async ({ prompt }) => ({ stream: ai6.simulateReadableStream({ chunks: [...chunks(plan(prompt))] }), rawCall: {} }),
});

const part = z.object({ part: z.string() });
const tools = (key) => ({ find_part: { [key]: part, execute: async () => "4" }, ask_client: { [key]: part } });

async function stream6(body) {
  const messages = await ai6.validateUIMessages({ messages: body.messages });
  return ai6.streamText({
    model: model("v3", chunks6),
    messages: await ai6.convertToModelMessages(messages),
    tools: tools("inputSchema"),
    stopWhen: ai6.stepCountIs(3),
    onError() {},
  });
}

const routes = {
  "/6": async (body, response) =>
    (await stream6(body)).pipeUIMessageStreamToResponse(response, {
      originalMessages: body.messages,
      generateMessageId: ai6.generateId,
      sendSources: true,
      onError: (error) => error.message,
      messageMetadata: ({ part }) => (part.type === "finish" ? { totalUsage: part.totalUsage } : undefined),
    }),
  "/6/text": async (body, response) => (await stream6(body)).pipeTextStreamToResponse(response),
  "/4": async ({ messages }, response) =>
    ai4
      .streamText({ model: model("v1", chunks4), messages, tools: tools("parameters"), maxSteps: 3 })
      .pipeDataStreamToResponse(response, { sendSources: true, getErrorMessage: (error) => error.message }),
};

const server = http.createServer(async (request, response) => {
  try {
    await routes[request.url](await require("node:stream/consumers").json(request), response);
  } catch (error) {
    response.writeHead(400).end(String(error));
  }
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
