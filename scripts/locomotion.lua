-- Gives a player's character weight: it accelerates, leans, turns on the spot, plants a foot to reverse, jumps
-- forgivingly, crouches and climbs ledges.
local define = require("sinew.locomotion.machine")
local mantle = require("sinew.locomotion.mantle")
local posture = require("sinew.locomotion.posture")
local steering = require("sinew.steering")
local walls = require("sinew.locomotion.walls")

local vec3 = sinew.vec3

---What `locomotion.machine` adds to its own states. The game's transitions are tried first.
---@class (exact) sinew.LocomotionMachine
---@field clips? table<string, string> The model's names for `locomotion.CLIPS`. A move with no clip is not made.
---@field params? table<string, number|boolean> More parameters.
---@field states? table<string, sinew.State> More states, or others in place of its own.
---@field transitions? sinew.Transition[] More transitions. Come back by one to `"move"`.
---@field layers? sinew.LayerDefinition[] As for any machine.

---The feel of a character. Each is also a field of what `locomotion.new` returns, to change at any time.
---@class sinew.LocomotionOptions
---@field acceleration? number Metres a second squared, 14 by default.
---@field braking? number The same for slowing down, 18 by default.
---@field air_acceleration? number The same in the air, 7 by default.
---@field turn_rate? number Radians a second at most, 10 by default.
---@field lean? number Radians into a full acceleration, 0.3 by default.
---@field jump_height? number Metres while the button is held, 1.2 by default.
---@field gravity_scale? number In the air, 1.7 by default.
---@field jump_cut? number Multiplies that from when the button is let go until the top of the jump, 3 by default.
---@field coyote_time? number Seconds after leaving an edge in which a jump still works, 0.12 by default.
---@field jump_buffer? number Seconds for which a press waits for the ground, 0.15 by default.
---@field crouch_height? number A share of the standing height. By default as low as the clips bring the head, or 0.7.
---@field crouch_speed? number Metres a second at most, 1.4 by default.
---@field mantle_height? number The highest ledge above the feet, as a share of the height: 1.1 by default, 0 for none.

---What the player asks for in one tick.
---@class (exact) sinew.LocomotionIntent
---@field velocity? sinew.Vec3 Horizontal, in the world.
---@field face? sinew.Vec3 A direction to turn to while it stands still.
---@field jump? boolean Whether the button is down.
---@field crouch? boolean Whether the button is down.

---What `locomotion.new` returns.
---@class sinew.Locomotion: sinew.LocomotionOptions
---@field character sinew.Character What it moves.
---@field velocity sinew.Vec3 Of its own walking.
---@field package posture sinew.Posture
---@field package walls sinew.Walls
---@field package ledge? sinew.Ledge
---@field package turn? { from: number, angle: number, time: number, move: table<string, number> }
---@field package air_time number
---@field package press_age number
---@field package was_pressed boolean
---@field package has_jumped boolean
---@field package takes_off boolean
local Locomotion = {}
Locomotion.__index = Locomotion

local DEFAULTS = {
  acceleration = 14, braking = 18, air_acceleration = 7, turn_rate = 10, lean = 0.3,
  jump_height = 1.2, gravity_scale = 1.7, jump_cut = 3, coyote_time = 0.12, jump_buffer = 0.15,
  crouch_height = 0.7, crouch_speed = 1.4, mantle_height = 1.1,
}
local INTENTS = { velocity = true, face = true, jump = true, crouch = true }
local WITH_MOMENTUM = { momentum = true }

-- When the body turns in each clip, and when the move is over, in seconds.
local TURN, PLANT = { from = 0, to = 0.4, over = 0.5 }, { from = 0.05, to = 0.45, over = 0.42 }
local MOVES = { turn_left = TURN, turn_right = TURN, plant_left = PLANT, plant_right = PLANT }
local SHARP_TURN, SPOT_TURN = math.rad(125), math.rad(50) -- to go somewhere, and only to face it
local RUNNING, STILL = 2.8, 0.05 -- m/s
local FACING_TIME = 0.06 -- seconds: the time constant of the end of a turn
local FALL_TIME = 0.1 -- seconds in the air before it looks it, so that a bump does not count
local LOWEST_LEDGE, LOWEST_FROM_GROUND = 0.12, 0.4 -- of the height

local locomotion = {}

---The clips that it can use, all of which the mannequin has. It needs the first four.
locomotion.CLIPS = { "idle", "walk", "run", "fall", "jump", "leap", "land", "turn", "plant", "crouch", "crouch_walk",
                     "mantle" }

---@alias sinew.Repertoire { clips: table<string, string?>, states: table<string, sinew.State> }

---@type table<string, sinew.Repertoire> by machine
local repertoires = {}

---@param given table
---@param known table
---@param what string
local function check_keys(given, known, what)
  for key in pairs(given) do
    if not known[key] then error(("locomotion has no %s %q"):format(what, tostring(key)), 3) end
  end
end

---Defines the state machine that `locomotion.new` needs its character to have.
---@param name string
---@param extra? sinew.LocomotionMachine
---@return sinew.Machine
function locomotion.machine(name, extra)
  local all = {}
  for _, clip in ipairs(locomotion.CLIPS) do all[clip] = clip end
  extra = extra or {}
  check_keys(extra, { clips = true, params = true, states = true, transitions = true, layers = true }, "machine key")
  local clips = extra.clips or all
  check_keys(clips, all, "clip")
  for i = 1, 4 do
    if not clips[locomotion.CLIPS[i]] then error(("locomotion needs a clip for %q"):format(locomotion.CLIPS[i]), 2) end
  end
  local definition, states = define(clips, extra)
  repertoires[name] = { clips = clips, states = states }
  return sinew.state_machine(name, definition)
end

---The share of its height that a model keeps in its crouches. A cartoon with short legs hardly gets lower.
---@param model sinew.Model
---@param clips table<string, string?>
---@return number
local function crouched_share(model, clips)
  local head, share = model.humanoid and model.humanoid.head, DEFAULTS.crouch_height
  for _, clip in pairs(head and { clips.crouch, clips.crouch_walk } or {}) do
    local drop = model:sample()[head].position.y - model:sample(clip, 0)[head].position.y
    share = math.max(share, 1 - drop / model.size.y)
  end
  return math.min(share, 1)
end

---Takes charge of a character's moving, jumping, crouching and `gravity_scale`.
---@param character sinew.Character
---@param options? sinew.LocomotionOptions
---@return sinew.Locomotion
function locomotion.new(character, options)
  if not (character.machine and repertoires[character.machine.name] and character.controller) then
    error("locomotion needs a character with a controller and a machine from locomotion.machine", 2)
  end
  check_keys(options or {}, DEFAULTS, "option")
  local self = { character = character, velocity = vec3(), posture = posture.new(character), air_time = 0,
                 press_age = math.huge, was_pressed = false, has_jumped = false, takes_off = false }
  self.walls = walls.new(character)
  for key, default in pairs(DEFAULTS) do self[key] = options and options[key] or default end
  self.crouch_height = options and options.crouch_height or
    crouched_share(character.model, repertoires[character.machine.name].clips)
  return setmetatable(self, Locomotion)
end

---@param from number a yaw
---@param direction sinew.Vec3
---@return number # radians to the left, from -pi to pi
local function angle_to(from, direction)
  return (math.atan(direction.x, direction.z) - from + math.pi) % (2 * math.pi) - math.pi
end

---@param character sinew.Character
---@param yaw number
local function face_yaw(character, yaw) character:face({ math.sin(yaw), 0, math.cos(yaw) }) end

---@param character sinew.Character
---@param key string
---@param value any
local function change(character, key, value)
  local old = character[key]
  if old ~= value and not (old and value and math.abs(old - value) < 1e-5) then character[key] = value end
end

---Plays the push off the ground, once the machine is in the air.
---@param self sinew.Locomotion
---@param clips table<string, string?>
local function play_take_off(self, clips)
  local character, joints = self.character, self.character.model.humanoid
  if clips.leap and joints and self.velocity:length() > RUNNING then
    local right_leads = (character:joint(joints.shin_r) - character:joint(joints.shin_l)):dot(self.velocity) > 0
    character:play(clips.leap, { loop = false, fade = 0.1, mirror = right_leads })
  elseif clips.jump then
    character:play(clips.jump, { loop = false, fade = 0.06 })
  end
end

---@param self sinew.Locomotion
local function jump(self)
  local character = self.character
  local has_footing = character.grounded or (self.air_time <= self.coyote_time and character.vertical_speed <= 0)
  if self.press_age <= self.jump_buffer and has_footing and not self.has_jumped and not character.crouched then
    character:jump(math.sqrt(2 * math.abs(sinew.physics.gravity.y) * self.gravity_scale * self.jump_height))
    self.press_age, self.has_jumped, self.takes_off = math.huge, true, true
  end
end

---@param self sinew.Locomotion
---@param is_down boolean whether the jump button is
local function shape_flight(self, is_down)
  local character = self.character
  local is_cut = self.has_jumped and not is_down and character.vertical_speed > 0
  change(character, "gravity_scale", character.grounded and not self.has_jumped and 1 or
    self.gravity_scale * (is_cut and self.jump_cut or 1))
end

---From the ground it climbs on a press. In the air it catches a ledge that the jump would not clear.
---@param self sinew.Locomotion
---@param wanted sinew.Vec3
---@return sinew.Ledge?
local function find_ledge(self, wanted)
  local character = self.character
  if wanted:length() < STILL or character.crouched or not character.model.humanoid then return end
  if character.grounded and self.press_age > self.jump_buffer then return end
  local lowest, highest = LOWEST_FROM_GROUND * character.height, self.mantle_height * character.height
  if not character.grounded then
    local gravity = math.max(math.abs(sinew.physics.gravity.y) * character.gravity_scale, 1e-3)
    lowest = math.max(LOWEST_LEDGE * character.height, math.max(character.vertical_speed, 0) ^ 2 / (2 * gravity))
  end
  return lowest < highest and mantle.find(character, wanted:normalized(), lowest, highest) or nil
end

---Starts a turn on the spot, or a plant, if the way that it is asked to face calls for one.
---@param self sinew.Locomotion
---@param direction sinew.Vec3
---@param least number radians
---@param states table<string, sinew.State>
local function start_turn(self, direction, least, states)
  local character = self.character
  local angle = angle_to(character.yaw, direction)
  if math.abs(angle) < least then return end
  local state = (self.velocity:length() > RUNNING and "plant" or "turn") .. (angle > 0 and "_left" or "_right")
  if not states[state] then return end
  character:trigger(state)
  self.turn = { from = character.yaw, angle = angle, time = 0, move = MOVES[state] }
end

---Turns as the clip does, and follows the player's changes of mind.
---@param self sinew.Locomotion
---@param direction sinew.Vec3
---@param is_leaving boolean whether it is to walk off
---@param dt number
---@return number # how far round it is, from 0 to 1
local function follow_turn(self, direction, is_leaving, dt)
  local turn, character = assert(self.turn), self.character
  local move = turn.move
  turn.time = turn.time + dt
  if direction:length() > STILL then
    local most = self.turn_rate * dt
    turn.angle = turn.angle + math.min(math.max(angle_to(turn.from + turn.angle, direction), -most), most)
  end
  local share = math.min(math.max((turn.time - move.from) / (move.to - move.from), 0), 1)
  face_yaw(character, turn.from + turn.angle * share * share * (3 - 2 * share))
  if turn.time >= move.over or (is_leaving and move == TURN and share > 0.8) then self.turn = nil end
  return share
end

---@param self sinew.Locomotion
---@param intent sinew.LocomotionIntent
---@param wanted sinew.Vec3
---@param states table<string, sinew.State>
---@param dt number
---@return sinew.Vec3 lean
local function steer(self, intent, wanted, states, dt)
  local character, state = self.character, self.character.state
  local is_leaving, is_grounded = wanted:length() > STILL, character.grounded and not self.has_jumped
  local direction = is_leaving and wanted or self.velocity:length() < STILL and intent.face or vec3()
  direction = direction:horizontal():normalized()
  if not is_grounded or (self.turn and not MOVES[state]) then self.turn = nil end
  if is_grounded and (state == "move" or state == "land") and direction:length() > 0 then
    start_turn(self, direction, is_leaving and SHARP_TURN or SPOT_TURN, states)
  end

  local rate = wanted:dot(self.velocity) < self.velocity:dot(self.velocity) and self.braking or self.acceleration
  if self.turn then
    local move = self.turn.move
    if follow_turn(self, direction, is_leaving, dt) < 0.5 and move == TURN then wanted = vec3() end
    if move == PLANT then rate = self.braking end
  elseif direction:length() > 0 then
    -- In a bend it faces between where it goes and where it is asked to.
    local ahead = wanted:dot(self.velocity) > 0 and wanted + self.velocity or direction
    local angle, most = angle_to(character.yaw, ahead), self.turn_rate * dt * (is_grounded and 1 or 0.5)
    face_yaw(character, character.yaw + math.min(math.max(angle * (1 - math.exp(-dt / FACING_TIME)), -most), most))
  end
  if MOVES[state] and not self.turn then character:trigger("walk_on") end

  local before = self.velocity
  self.velocity = steering.approach(before, wanted, (is_grounded and rate or self.air_acceleration) * dt)
  character:move(self.velocity, WITH_MOMENTUM)
  -- A crouch has its own lean, and so has a plant until it drives off.
  if not is_grounded or character.crouched or (self.turn and wanted:dot(self.velocity) < 0) then return vec3() end
  local effort = steering.limit((self.velocity - before) / (self.acceleration * dt), 1)
  -- Coming to rest, it is upright again by the time that it stops.
  return effort * (self.lean * (is_leaving and 1 or math.min(self.velocity:length() / RUNNING, 1)))
end

---@param self sinew.Locomotion
---@param intent sinew.LocomotionIntent
---@param repertoire sinew.Repertoire
---@param dt number
---@return sinew.Vec3 lean
local function obey(self, intent, repertoire, dt)
  local character, states, wanted = self.character, repertoire.states, (intent.velocity or vec3()):horizontal()
  if character.state == "mantle" then character:trigger("walk_on") end
  if self.takes_off and character.state == "air" then play_take_off(self, repertoire.clips) end
  self.takes_off = false
  local low = math.max(self.crouch_height * character.height, 2 * character.controller.radius)
  change(character, "crouch", intent.crouch and states.crouch and low or nil)
  if character.crouched then wanted = steering.limit(wanted, self.crouch_speed) end

  self.ledge = states.mantle and character.state ~= "mantle" and find_ledge(self, wanted) or nil
  if self.ledge then
    character:trigger("mantle")
    self.velocity, self.press_age, self.turn = vec3(), math.huge, nil
    return vec3()
  end
  jump(self)
  return steer(self, intent, wanted, states, dt)
end

---One tick. Call it from `sinew.update`, also while the game's own states play: in those it brakes and takes no orders.
---@param dt number
---@param intent sinew.LocomotionIntent
function Locomotion:update(dt, intent)
  check_keys(intent, INTENTS, "intent")
  if dt == 0 then return end
  local character = self.character
  local repertoire, params, lean = repertoires[character.machine.name], character.params, vec3()
  self.press_age = intent.jump and not self.was_pressed and 0 or self.press_age + dt
  self.was_pressed = intent.jump or false
  self.air_time = character.grounded and 0 or self.air_time + dt
  self.has_jumped = self.has_jumped and not character.grounded
  -- What a wall has stopped is lost, and so is what the game has replaced by writing the velocity.
  local is_blocked = character.walk_velocity:length() < self.velocity:length() - STILL
  if is_blocked then self.velocity = character.walk_velocity end

  local has_fallen = character.is_ragdoll and character:limbs()[1].type == "dynamic"
  if self.ledge and (has_fallen or character.state ~= "mantle" or
      not mantle.climb(character, repertoire.clips.mantle, self.ledge)) then
    mantle.let_go(self.ledge)
    self.ledge, self.air_time, self.has_jumped = nil, 0, false
  end
  if has_fallen or not repertoire.states[character.state] then
    self.velocity, self.turn = steering.approach(self.velocity, vec3(), self.braking * dt), nil
    character:move(self.velocity, WITH_MOMENTUM)
  elseif not self.ledge then
    lean = obey(self, intent, repertoire, dt)
  end
  shape_flight(self, self.was_pressed)
  posture.update(self.posture, is_blocked and vec3() or lean, dt)
  self.walls.dt = dt
  params.speed = self.velocity:length()
  if not character.grounded then params.fall = -character.vertical_speed end
  params.airborne = self.has_jumped or self.air_time > FALL_TIME
  params.crouched = character.crouched
end

return locomotion
