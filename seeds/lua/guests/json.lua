-- A JSON decoder for the guests beside it. decode(text) raises an error if the text is not JSON.
local SPACE = { [" "] = true, ["\t"] = true, ["\r"] = true, ["\n"] = true }
local ESCAPES = { ['"'] = '"', ["\\"] = "\\", ["/"] = "/", n = "\n", r = "\r", t = "\t" }
local LITERALS = { ["true"] = true, ["false"] = false }

-- Each reader takes the text and a position, and returns a value and the position after it.
local read_value

local function skip_space(text, at)
  while SPACE[text:sub(at, at)] do at = at + 1 end
  return at
end

local function read_string(text, at)
  if text:sub(at, at) ~= '"' then error("expected a string") end
  local parts = {}
  while true do
    at = at + 1
    local char = text:sub(at, at)
    if char == '"' then return table.concat(parts), at + 1 end
    if char == "" or char:byte() < 32 then error("unfinished string") end
    if char == "\\" then
      at = at + 1
      char = ESCAPES[text:sub(at, at)] or error("bad escape")
    end
    parts[#parts + 1] = char
  end
end

local function read_items(text, at, closer, read_item)
  at = skip_space(text, at + 1)
  if text:sub(at, at) == closer then return at + 1 end
  while true do
    at = skip_space(text, read_item(at))
    local char = text:sub(at, at)
    if char == closer then return at + 1 end
    if char ~= "," then error("expected a comma") end
    at = skip_space(text, at + 1)
  end
end

local function read_array(text, start)
  local array = {}
  return array, read_items(text, start, "]", function(at)
    array[#array + 1], at = read_value(text, at)
    return at
  end)
end

local function read_object(text, start)
  local object = {}
  return object, read_items(text, start, "}", function(at)
    local key
    key, at = read_string(text, at)
    at = skip_space(text, at)
    if text:sub(at, at) ~= ":" then error("expected a colon") end
    object[key], at = read_value(text, skip_space(text, at + 1))
    return at
  end)
end

local READERS = { ['"'] = read_string, ["["] = read_array, ["{"] = read_object }

function read_value(text, at)
  local reader = READERS[text:sub(at, at)]
  if reader then return reader(text, at) end
  local word = text:match("^[%w.+-]*", at)
  local value = tonumber(word) or LITERALS[word]
  if value == nil and word ~= "null" then error("expected a value") end
  return value, at + #word
end

local function decode(text)
  local value, at = read_value(text, skip_space(text, 1))
  if skip_space(text, at) <= #text then error("text after the value") end
  return value
end

return { decode = decode }
