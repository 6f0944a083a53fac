-- Reads a data logger's file: a header, then records of a type, a size and a payload.
-- Its bug: a pressure channel in "inHg" passes the check of units, but has no conversion.

local MAGIC = "SLOG"
local MAX_CHANNELS = 16

local UNITS = {
  temperature = { celsius = true, fahrenheit = true, kelvin = true },
  pressure = { pascal = true, millibar = true, inHg = true },
  humidity = { percent = true },
}

local TO_STANDARD = {
  celsius = function(x) return x + 273.15 end,
  fahrenheit = function(x) return (x + 459.67) * 5 / 9 end,
  kelvin = function(x) return x end,
  pascal = function(x) return x end,
  millibar = function(x) return x * 100 end,
  percent = function(x) return x / 100 end,
}

local Reader = {}
Reader.__index = Reader

local function reader_of(bytes)
  return setmetatable({ bytes = bytes, at = 1 }, Reader)
end

function Reader:take(count)
  if not count or self.at + count - 1 > #self.bytes then
    return nil
  end
  self.at = self.at + count
  return self.bytes:sub(self.at - count, self.at - 1)
end

function Reader:number(format)
  local bytes = self:take(string.packsize(format))
  return bytes and (string.unpack(format, bytes))
end

function Reader:counted()
  return self:take(self:number("B"))
end

local function declare_channel(log, payload)
  local id, quantity, unit = payload:number("B"), payload:counted(), payload:counted()
  if not (id and quantity and unit) then
    return "short channel record"
  elseif id >= MAX_CHANNELS or log.channels[id] then
    return "bad channel number"
  elseif not UNITS[quantity] then
    return "unknown quantity"
  elseif not UNITS[quantity][unit] then
    return "unknown unit"
  end
  log.channels[id] = { quantity = quantity, unit = unit, scale = 1, samples = {} }
end

local function set_scale(log, payload)
  local channel, divisor = log.channels[payload:number("B")], payload:number("<I2")
  if not channel or not divisor or divisor == 0 then
    return "bad scale"
  end
  channel.scale = 1 / divisor
end

local function set_clock(log, payload)
  local seconds = payload:number("<I4")
  if not seconds or seconds < log.clock then
    return "the clock runs backwards"
  end
  log.clock = seconds
end

local function add_sample(log, payload)
  local channel, raw = log.channels[payload:number("B")], payload:number("<i2")
  if not channel or not raw then
    return "bad sample"
  end
  local value = TO_STANDARD[channel.unit](raw * channel.scale)
  table.insert(channel.samples, { time = log.clock, value = value })
end

local RECORDS = {
  [0x10] = declare_channel,
  [0x11] = set_scale,
  [0x20] = set_clock,
  [0x30] = add_sample,
}

local function parse(data)
  local file = reader_of(data)
  if file:take(#MAGIC) ~= MAGIC or file:number("<I2") ~= 2 then
    return nil, "not a log of version 2"
  end
  local log = { channels = {}, clock = 0 }
  while file.at <= #data do
    local handler, payload = RECORDS[file:number("B")], file:counted()
    if not payload then
      return nil, "truncated record"
    end
    local problem = handler and handler(log, reader_of(payload))
    if problem then
      return nil, problem
    end
  end
  return log
end

function fuzz(data)
  local log = parse(data)
  for id, channel in pairs(log and log.channels or {}) do
    print(id, channel.quantity, #channel.samples)
  end
end
