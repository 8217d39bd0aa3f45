// Sends two turns with Dify's own SDK, for comparison with ours: node dify_client.cjs BASE_URL
const { ChatClient } = require("dify-client");
const { text } = require("node:stream/consumers");

(async () => {
  const client = new ChatClient("sesame", process.argv[2]);
  const first = await text((await client.createChatMessage({}, "one", "convlab", true)).data);
  const conversation = first.match(/"conversation_id": "(.+?)"/)[1];
  await text((await client.createChatMessage({}, "two", "convlab", true, conversation)).data);
})();
