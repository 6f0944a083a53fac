-- Plans the rollout of a service, from a request in JSON.
--
--   {"service": "shop", "replicas": 12, "regions": ["east", "west"],
--    "rollout": {"strategy": "canary", "percent": 25, "pause": true}}
local json = require "json"

local function refuse(reason) error({ refusal = reason }) end

local function field(object, name, kind, default)
  local value = object[name]
  if value == nil then value = default end
  if type(value) ~= kind then refuse(name .. " must be a " .. kind) end
  return value
end

local function number_within(object, name, least, most)
  local value = field(object, name, "number")
  if value < least or value > most or value % 1 ~= 0 then refuse(name .. " is out of range") end
  return value
end

-- Each strategy returns the steps of its plan.
local STRATEGIES = {}

function STRATEGIES.recreate(replicas)
  return { { stop = replicas }, { start = replicas } }
end

function STRATEGIES.rolling(replicas, rollout)
  local steps, batch = {}, number_within(rollout, "batch", 1, 10)
  for done = 0, replicas - 1, batch do
    steps[#steps + 1] = { replace = math.min(batch, replicas - done) }
  end
  return steps
end

function STRATEGIES.canary(replicas, rollout)
  local percent = number_within(rollout, "percent", 5, 100)
  local first = math.ceil(replicas * percent / 100)
  local steps = { { replace = first } }
  if percent < 100 then steps[2] = { replace = replicas - first } end
  -- The planted bug: a canary of 100 percent has no second step to pause before.
  if field(rollout, "pause", "boolean", false) then steps[2].waits = true end
  return steps
end

local function plan(request)
  if type(request) ~= "table" then refuse("the request must be an object") end
  if not field(request, "service", "string"):find("^%l[%l%d-]*$") then refuse("bad name") end
  local replicas = number_within(request, "replicas", 2, 40)
  local regions = field(request, "regions", "table")
  if #regions < 2 then refuse("a service needs two regions") end
  local rollout = field(request, "rollout", "table")
  local strategy = STRATEGIES[field(rollout, "strategy", "string")] or refuse("no such strategy")
  return strategy(replicas, rollout)
end

function fuzz(data)
  local is_json, request = pcall(json.decode, data)
  if not is_json then return end
  local ok, problem = pcall(plan, request)
  if not ok and type(problem) ~= "table" then error(problem, 0) end
end
