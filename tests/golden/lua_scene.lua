-- Lua's maths, random numbers and ordering. All of it goes into the scene's own digest.
local checkpoints = require("checkpoints")
local vec3, quat, note = sinew.vec3, sinew.quat, checkpoints.note

local function numbers(x)
  local unit = math.random() * 2 - 1
  note(math.sin(x), math.cos(x), math.tan(x), math.sin(x * 1e6), math.asin(unit), math.acos(unit), math.atan(x),
       math.atan(unit, x), math.exp(unit * 30), math.log(x), math.log(x, 2), math.log(x, 10), math.log(x, 7),
       math.sqrt(x), x ^ unit, 2 ^ x, x % 0.37, x // 0.37, math.fmod(x, 0.37))
  note(math.random(1000), math.random(-5, 5), math.random(0), ("%.17g %a"):format(x, x), tostring(x))
end

local function vectors(x)
  local a, b = vec3(x, math.random(), -1), vec3(math.random(), 2, 1 / x)
  note(a:length(), a:dot(b), a:distance(b), (a:cross(b):normalized():lerp(b, 0.3) * 2 - a / 3):unpack())
  local p, q = quat.axis_angle(a, x), quat.euler(x, 0.3, -x / 2, "zxy")
  note(p:angle_to(q), (p:slerp(q, 0.3) * quat.look(a) * quat.between(a, b):inverse() * b):unpack())
  note(p:to_euler())
end

local function ordering()
  local entries, list = { [true] = "true", [false] = "false" }, {}
  for index = 1, 30 do
    local keys = { index, math.random(-99, 99), math.random(), "key " .. math.random(999), {},
                   function() return index end, coroutine.create(print) }
    entries[keys[math.random(#keys)]] = index
    list[index] = { rank = math.random(4), index = index }
  end
  for _, value in pairs(entries) do note(value) end
  note((select(2, next(entries))))
  table.sort(list, function(a, b) return a.rank < b.rank end)
  for _, item in ipairs(list) do note(item.index) end
end

for index = 1, 5 do
  sinew.task(function()
    while true do
      sinew.wait(math.random() / 5)
      checkpoints.saw("task", index, sinew.time())
    end
  end)
end

checkpoints.run(100, { "task" }, function(tick)
  if tick == 50 then math.randomseed(7) end
  local x = (tick + 1) * 0.173 + math.random()
  numbers(x)
  vectors(x)
  ordering()
end)
