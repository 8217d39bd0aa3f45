convlab: 1
target:
  name: Company assistant
  protocol: http
  url: ${BOT_URL}/sessions/{{session}}/messages
  memory: their_id
  headers: {X-Customer: "{{var.customer}}"}
  body: {text: "{{message}}", id: "{{uuid}}"}
  reply_path: answer
  sources_path: "sources[].{id: doc, text: passage}"
  fields: {handover: meta.handover}
  side_effects: true
  timeout: 60
  oauth: {token_url: "${BOT_URL}/token", client_id: convlab, client_secret: "${BOT_SECRET}", scope: chat}
  before:
    url: ${BOT_URL}/sessions
    body: {customer: "{{var.customer}}"}
    session_path: id
    variables: {order: order.number}
  after: {method: DELETE, url: "${BOT_URL}/sessions/{{session}}"}
