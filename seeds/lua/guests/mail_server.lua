-- The server's side of a mail session: one command to a line, and a reply to each.
-- Its bug: RSET forgets the sender but not the recipients, so a message can lack a sender.

local MAX_RECIPIENTS = 8
local MAX_BODY_LINES = 100

local Session = {}
Session.__index = Session

function Session.new()
  return setmetatable({ recipients = {}, replies = {}, outbox = {} }, Session)
end

function Session:reply(code, text)
  self.replies[#self.replies + 1] = string.format("%d %s", code, text)
end

local function parse_address(text)
  local user, host = text:match("^<([%w.]+)@([%w.]+)>")
  if user then
    return { user = user, host = host:lower() }
  end
end

local commands = {}

function commands.HELO(session, name)
  if name == "" then
    return session:reply(501, "say who you are")
  end
  session.client = name
  session:reply(250, "hello " .. name)
end

function commands.MAIL(session, argument)
  if not session.client then
    return session:reply(503, "say HELO first")
  end
  if session.sender then
    return session:reply(503, "there is a sender already")
  end
  if argument:sub(1, 5) ~= "FROM:" then
    return session:reply(501, "expected FROM:")
  end
  session.sender = parse_address(argument:sub(6))
  if not session.sender then
    return session:reply(553, "bad address")
  end
  session:reply(250, "sender accepted")
end

function commands.RCPT(session, argument)
  if not session.sender then
    return session:reply(503, "say MAIL first")
  end
  local address = parse_address(argument:match("^TO:(.*)") or "")
  if not address then
    return session:reply(553, "bad address")
  end
  if #session.recipients >= MAX_RECIPIENTS then
    return session:reply(452, "too many recipients")
  end
  table.insert(session.recipients, address)
  session:reply(250, "recipient accepted")
end

function commands.DATA(session)
  if #session.recipients == 0 then
    return session:reply(503, "say RCPT first")
  end
  session.body = { "Return-Path: " .. session.sender.user .. "@" .. session.sender.host }
  session:reply(354, "end with a lone dot")
end

function commands.RSET(session)
  session.sender = nil
  session:reply(250, "reset")
end

function commands.NOOP(session)
  session:reply(250, "still here")
end

function commands.QUIT(session)
  session.closed = true
  session:reply(221, "goodbye")
end

function Session:deliver()
  local message = table.concat(self.body, "\n")
  for _, address in ipairs(self.recipients) do
    table.insert(self.outbox, { to = address, message = message })
  end
  self.sender, self.recipients, self.body = nil, {}, nil
  self:reply(250, "queued")
end

function Session:take_body_line(line)
  if line == "." then
    self:deliver()
  elseif #self.body < MAX_BODY_LINES then
    self.body[#self.body + 1] = line:gsub("^%.", "")
  end
end

function Session:take_command(line)
  local verb, argument = line:match("^(%a+) *(.*)$")
  local command = verb and commands[verb:upper()]
  if command then
    command(self, argument)
  else
    self:reply(500, "unknown command")
  end
end

function fuzz(data)
  local session = Session.new()
  for line in data:gmatch("[^\r\n]+") do
    if session.body then
      session:take_body_line(line)
    else
      session:take_command(line)
    end
    if session.closed then
      break
    end
  end
  return session.replies
end
