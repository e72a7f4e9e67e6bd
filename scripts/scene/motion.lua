-- Moves a level's keyframed bodies, and those that ride on others, with `move_to`, so that they push and carry.

local plan = require("sinew.scene.plan")

local motion = {}

local AHEAD, UP = sinew.vec3(0, 0, -1), sinew.vec3(0, 1, 0) -- of a camera or a sun

---@class scene.Playback
---@field clip string
---@field time number
---@field speed number
---@field loop boolean
---@field is_playing boolean
---@field has_jumped boolean? it is to appear at its time, and not travel there
---@field has_begun boolean?
---@field last_sample { time: number, position: sinew.Vec3, rotation: sinew.Quat }?
---@field stride number? how far it travelled in the last tick

-- A clip whose ends are farther apart than this, in metres or radians, is not a closed loop.
local LOOP_GAP = 1e-3

-- A Constant key is exported as a step, or else sampled, as a move that lasts one frame. Either is told by being far
-- faster than what comes a frame before it and a frame after.
local FRAME_SECONDS, STEP_RATIO, SLOWEST_STEP = 1 / 23, 5, 2

---@param record scene.Record
---@param model sinew.Model
local function length_of(record, model)
  local playback = record.playback --[[@as scene.Playback]]
  return playback.loop and record.plan.period or model:duration(playback.clip)
end

-- A model numbers clips that share a name, as those of a collection's instances do.
local function find_clip(node, name)
  local namesake
  for _, clip in ipairs(node.clips) do
    if clip == name then return clip end
    namesake = namesake or clip:gsub("#%d+$", "") == name:gsub("#%d+$", "") and clip or nil
  end
  return namesake
end

---Gives a record the playback that its plan calls for. One that is under way goes on.
---@param record scene.Record
---@param model sinew.Model
function motion.sync(record, model)
  local node, playback = record.plan, record.playback
  if not (node.is_driven and node.clips[1]) then
    record.playback = nil
  elseif playback and find_clip(node, playback.clip) then
    playback.clip = find_clip(node, playback.clip)
    playback.time, playback.has_jumped = math.min(playback.time, length_of(record, model)), playback.has_begun
    playback.last_sample = nil
  else
    local plays = plan.to_boolean(node.properties.autoplay) ~= false
    record.playback = {
      clip = node.clips[1], time = 0, speed = 1, loop = plan.to_boolean(node.properties.loop) ~= false,
      is_playing = plays, has_jumped = true,
    }
  end
end

---@param record scene.Record
---@param model sinew.Model
---@param options sinew.ScenePlayOptions
---@return string? problem
function motion.play(record, model, options)
  local playback = record.playback --[[@as scene.Playback]]
  local clip = find_clip(record.plan, options.clip or playback.clip)
  if not clip then
    return ('it has no clip "%s", only "%s"'):format(options.clip, table.concat(record.plan.clips, '", "'))
  end
  playback.speed, playback.is_playing = options.speed or 1, true
  if options.loop ~= nil then playback.loop = options.loop end
  if options.from or clip ~= playback.clip then
    playback.clip, playback.has_jumped, playback.last_sample = clip, true, nil
    local duration = length_of(record, model)
    playback.time = math.min(options.from or playback.speed < 0 and duration or 0, duration)
  end
end

-- Each object has clips of its own, so its motion is taken against its carrier's in the same clip.
---@param level scene.Level
---@param record scene.Record
local function sample(level, record, time)
  local node, playback = record.plan, record.playback --[[@as scene.Playback]]
  local above, last = node.parent and node.parent.carrier, playback.last_sample
  if last and last.time == time then return last.position, last.rotation end
  local position, rotation = level.model:place(node.index, playback.clip, time)
  if above then
    local origin, turn = level.model:place(above.index, playback.clip, time)
    position, rotation = turn:inverse() * (position - origin), turn:inverse() * rotation
  end
  playback.last_sample = { time = time, position = position, rotation = rotation }
  return position, rotation
end

---@param level scene.Level
---@param record scene.Record
---@param base scene.Place|sinew.Body where its carrier is about to be, or else the level's place
local function place_at(level, record, base, time)
  local position, rotation
  if record.playback then
    position, rotation = sample(level, record, time)
  else
    position, rotation = plan.relative(record.plan, record.plan.parent.carrier)
  end
  return base.position + base.rotation * position, base.rotation * rotation
end

---@param level scene.Level
---@param record scene.Record
local function is_closed(level, record)
  local model, index, clip = level.model, record.plan.index, record.playback.clip
  local first, first_turn = model:place(index, clip, 0)
  local last, last_turn = model:place(index, clip, length_of(record, model))
  return first:distance(last) < LOOP_GAP and first_turn:angle_to(last_turn) < LOOP_GAP
end

-- In metres, and radians for a turn.
---@param level scene.Level
---@param record scene.Record
local function travel(level, record, from, to)
  local first, first_turn = sample(level, record, from)
  local last, last_turn = sample(level, record, to)
  return first:distance(last) + first_turn:angle_to(last_turn)
end

---@param level scene.Level
---@param record scene.Record
local function crosses_step(level, record, from, to)
  local playback = record.playback --[[@as scene.Playback]]
  local span, stride = math.abs(to - from), travel(level, record, from, to)
  from, to = math.min(from, to), math.max(from, to)
  local is_step = stride > math.max(SLOWEST_STEP * span, STEP_RATIO * (playback.stride or 0))
    and stride > STEP_RATIO * travel(level, record, from - FRAME_SECONDS - span, from - FRAME_SECONDS)
    and stride > STEP_RATIO * travel(level, record, to + FRAME_SECONDS, to + FRAME_SECONDS + span)
  playback.stride = not is_step and stride or nil
  return is_step
end

-- Returns the time from which it travels in this tick, if it has to jump there first. Travelling from the end of an
-- open loop back to its start, or across a step, within one tick would throw whatever it touches.
---@param level scene.Level
---@param record scene.Record
---@return number?
local function advance(level, record, dt, finished)
  local playback = record.playback --[[@as scene.Playback]]
  local from, duration = playback.has_jumped and playback.time or nil, length_of(record, level.model)
  playback.has_jumped, playback.has_begun = nil, true
  if not playback.is_playing then return from end
  local time = playback.time + playback.speed * dt
  local rounding, start = 1e-6 * duration, playback.time
  if playback.loop and duration > 0 and (time > duration + rounding or time < -rounding) then
    time, start = time % duration, playback.speed > 0 and 0 or duration
    if not is_closed(level, record) then from = start end
  elseif not playback.loop and (time >= duration and playback.speed > 0 or time <= 0 and playback.speed < 0) then
    time, playback.is_playing = math.max(0, math.min(time, duration)), false
    finished[#finished + 1] = record.node
  end
  playback.time = time
  return crosses_step(level, record, start, time) and time or from
end

---@param level scene.Level
---@param record scene.Record
---@param targets table<scene.Plan, table> where the bodies that have been moved in this tick will be
local function drive(level, record, dt, targets, finished)
  local node, body, playback = record.plan, record.body --[[@as sinew.Body]], record.playback
  local above = node.parent and node.parent.carrier
  local carrier = above and level.by_plan[above].body
  if not (body.alive and body.type == "kinematic") or carrier and not carrier.alive then return end
  local was_still = playback and not playback.is_playing and not playback.has_jumped
  if was_still and not above then return end
  local base = targets[above] or carrier or level.place
  local from = playback and advance(level, record, dt, finished)
  local has_jumped = from or targets[above] and targets[above].has_jumped
  if has_jumped then
    body.position, body.rotation = place_at(level, record, carrier or level.place, from or playback and playback.time)
  end
  local position, rotation = place_at(level, record, base, playback and playback.time)
  if position ~= body.position or rotation ~= body.rotation then body:move_to(position, rotation) end
  targets[node] = { position = position, rotation = rotation, has_jumped = has_jumped }
end

---Where a node is now or, with `targets`, after this tick. Nil once what carried it has been destroyed.
---@param level scene.Level
---@param node scene.Plan
---@return sinew.Vec3? position
---@return sinew.Quat? rotation
function motion.locate(level, node, targets)
  local carrier = node.carrier or node.holder
  if not carrier then return node.position, node.rotation end
  local body = level.by_plan[carrier].body --[[@as sinew.Body]]
  local base = targets and targets[carrier] or body.alive and body
  if not base then return nil end
  local position, rotation = plan.relative(node, carrier)
  return base.position + base.rotation * position, base.rotation * rotation
end

---@param level scene.Level
---@param node scene.Plan
local function carry_fixtures(level, node, targets)
  local position, rotation = motion.locate(level, node, targets)
  if not (position and rotation) then return end
  local camera = node.camera
  if camera then
    camera.position, camera.forward, camera.up = position, rotation * AHEAD, rotation * UP
  elseif node.sun == level.sky and level.sets_environment then
    sinew.gfx.environment { sun_direction = rotation * -AHEAD }
  end
end

---The level's task.
---@param level scene.Level
function motion.run(level)
  sinew.wait_ticks(0) -- so that the game can stop a prop before it has moved
  while true do
    local dt, targets, finished = sinew.dt(), {}, {}
    for _, record in ipairs(level.movers) do
      if record.plan.is_driven then drive(level, record, dt, targets, finished) end
      if record.plan.camera or record.plan.sun then carry_fixtures(level, record.plan, targets) end
    end
    sinew.wait_ticks(1)
    for _, node in ipairs(finished) do level.finished(node) end
  end
end

return motion
