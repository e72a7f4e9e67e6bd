-- The collector's pauses while 500 actors each do ten vector operations a tick, for 60 s, over a 20 MB heap.
local vec3 = sinew.vec3

local TICKS, ACTORS, HEAP_KIB = 3600, 500, 20 * 1024

local ballast, actors = {}, {}
local pauses, scripts, garbage, most_kib = {}, {}, 0, 0

-- Processor time from one update to the next holds the pause, and not the time that other programs took.
local gaps, left_at = {}, nil

function sinew.load()
  while collectgarbage("count") < HEAP_KIB do
    local group = {}
    for i = 1, 200 do group[i] = { name = "item " .. #ballast .. "/" .. i, weight = i, place = vec3(i, 0, 0) } end
    ballast[#ballast + 1] = group
  end
  for i = 1, ACTORS do actors[i] = { position = vec3(i, 0, 0), velocity = vec3(0, 0, 1), goal = vec3(0, 5, i) } end
end

local function summary(times)
  table.sort(times)
  return ("median %.3f, 99%% %.3f, worst %.3f ms"):format(times[#times // 2], times[#times * 99 // 100], times[#times])
end

function sinew.update(dt)
  gaps[#gaps + 1] = left_at and 1000 * (os.clock() - left_at)
  for _, actor in ipairs(actors) do
    local wanted = (actor.goal - actor.position):normalized() * 3
    local swirl = wanted:cross(actor.velocity) * 0.1
    actor.velocity = actor.velocity + (wanted - swirl) * dt
    actor.position = actor.position + actor.velocity * dt
  end
  if sinew.tick() == 0 then return end

  local stats = sinew.stats()
  pauses[#pauses + 1], scripts[#scripts + 1], garbage = stats.collector_ms, stats.script_ms, stats.garbage_bytes
  most_kib = math.max(most_kib, collectgarbage("count"))
  if sinew.tick() == TICKS then
    print("collector pause: " .. summary(pauses))
    print("between updates, processor time: " .. summary(gaps))
    print("script time: " .. summary(scripts))
    print(("garbage: %d KiB a tick; Lua heap at most %.1f MiB"):format(garbage // 1024, most_kib / 1024))
    sinew.quit()
  end
  left_at = os.clock()
end
