-- Run, climb and throw among crates, stagger, fall and get up. Add `-- FILE` to play as your own character.
local physics, input, gfx, camera, vec3 = sinew.physics, sinew.input, sinew.gfx, sinew.camera, sinew.vec3
local locomotion = require("sinew.locomotion")
local cast = require("cast")

sinew.config{ title = "Playground" }

local RUN_SPEED = 4.5 -- edit me, and save: the running game takes the new value
local WALK_SPEED, THROW_SPEED = 1.4, 15
local SHOVE = 120 -- newton seconds
local MAX_BALLS = 40

local knockouts = 0
local balls = {} ---@type sinew.Body[]
local hero ---@type sinew.Character
local legs ---@type sinew.Locomotion

input.bind{
  move = { "wasd", "arrows", "pad:left_stick" }, walk = { "left_shift" }, jump = { "space", "pad:a" },
  crouch = { "c", "pad:left_shoulder" }, throw = { "f", "mouse:left", "pad:x" },
  shove = { "g", "pad:right_shoulder" }, boulder = { "b", "pad:y" }, faint = { "r", "pad:b" },
}

physics.body{ name = "ground", type = "static", shape = physics.box(100, 1, 100), position = { 0, -0.5, 0 } }
for i = 1, 6 do
  physics.body{ name = "step " .. i, type = "static", shape = physics.box(3, 0.18, 5 - 0.4 * i), color = "#9aa5b1",
                position = { -5.5, 0.18 * (i - 0.5), -5 - 0.2 * i } }
end
physics.body{ name = "ramp", type = "static", shape = physics.box(3, 0.3, 5), color = "#9aa5b1",
              position = { 6, 0.55, -6 }, rotation = sinew.quat.axis_angle({ 1, 0, 0 }, 0.28) }
physics.body{ name = "wall", type = "static", shape = physics.box(3, 1.8, 3), color = "#9aa5b1",
              position = { 8, 0.9, 1 } }
physics.body{ name = "low roof", type = "static", shape = physics.box(3, 0.4, 2), color = "#9aa5b1",
              position = { 8, 1.6, 3.5 } }
physics.body{ name = "prop", type = "static", shape = physics.box(3, 1.8, 0.4), color = "#9aa5b1",
              position = { 8, 0.9, 4.7 } }
physics.body{ name = "trip bar", type = "static", shape = physics.box(0.08, 0.08, 3), color = "#e8c85a",
              position = { -8, 0.3, 2 } }

local CRATE = physics.box(0.6, 0.6, 0.6)
for row = 1, 4 do
  for i = 1, 5 - row do
    physics.body{ name = ("crate %d.%d"):format(row, i), shape = CRATE, mass = 6,
                  color = (row + i) % 2 == 0 and "#d9a066" or "#c4824a",
                  position = { 0.66 * (i + row / 2 - 3), 0.6 * row - 0.3, -6 } }
  end
end

---@param clips table<string, string?> the model's own names for its clips
---@return sinew.Machine
local function define_moves(clips)
  local get_up, stands = { clip = clips.idle }, { from = "get_up", to = "move", window = { 0.6, 60 } }
  if clips.get_up_back then
    get_up = { get_up = { face_up = clips.get_up_back, face_down = clips.get_up_front or clips.get_up_back } }
    stands = { from = "get_up", to = "move", at_end = true }
  end
  local own = {}
  for _, clip in ipairs(locomotion.CLIPS) do own[clip] = clips[clip] end
  return locomotion.machine("hero", {
    clips = own,
    states = {
      falling = { clip = clips.idle }, -- balance braces it, and it takes no orders
      down = { ragdoll = { strength = 0 }, on_enter = function() knockouts = knockouts + 1 end },
      get_up = get_up,
    },
    transitions = {
      { from = "*", to = "down", trigger = "knocked_out" },
      { from = "*", except = "down", to = "falling", when = function(self) return self.stance == "falling" end },
      { from = "*", to = "down", when = function(self) return self.stance == "down" end, fade = 0.3 },
      { from = "down", to = "get_up", when = function(self) return self.settled end, fade = 0.5 },
      stands,
    },
  })
end

---@param options sinew.BodyOptions
local function launch(options)
  table.insert(balls, physics.body(options))
  if #balls > MAX_BALLS then table.remove(balls, 1):destroy() end
end

local function throw_ball()
  local ahead = hero.rotation * vec3(0, 0, 1)
  launch{ name = "ball", shape = physics.sphere(0.14), mass = 3, restitution = 0.4, angular_damping = 0.5,
          color = "#e85a4f", position = hero.position + ahead * 0.8 + vec3(0, 0.75 * hero.height, 0),
          velocity = ahead * THROW_SPEED + vec3(0, 1.5, 0) }
end

local function call_boulder()
  local side = camera.on_ground(1, 0)
  launch{ name = "boulder", shape = physics.sphere(0.5), mass = 150, angular_damping = 0.3, color = "#5d6673",
          position = hero.position + side * 4 + vec3(0, 1.3, 0),
          velocity = side * -9 + vec3(0, 1.5, 0) + hero.velocity }
end

local function shove()
  local joints, heading = hero.model.humanoid, 2 * math.pi * math.random()
  local way = vec3(math.sin(heading), 0, math.cos(heading))
  hero:apply_impulse(way * SHOVE, joints and hero:joint(joints.chest) or nil)
end

function sinew.load(args)
  local model, clips = cast(args[1])
  hero = sinew.character{ name = "hero", model = model, machine = define_moves(clips), yaw = math.pi,
                          feet = model.humanoid ~= nil, balance = model.humanoid ~= nil }
  legs = locomotion.new(hero)
  camera.follow(hero, { distance = 5 })
  hero:on("contact", function(self, other, contact) -- for a creature, which has no balance to lose
    if not self.balance and other.name == "boulder" and contact.speed > 5 and not self.is_ragdoll then
      self:trigger("knocked_out")
    end
  end)
end

function sinew.update(dt)
  if input.pressed("shove") then shove() end
  if input.pressed("boulder") then call_boulder() end
  if input.pressed("faint") then hero:trigger("knocked_out") end
  legs:update(dt, {
    velocity = camera.on_ground(input.vector("move")) * (input.down("walk") and WALK_SPEED or RUN_SPEED),
    jump = input.down("jump") or input.pressed("jump"),
    crouch = input.down("crouch"),
  })
  if input.pressed("throw") and hero.stance == "steady" then throw_ball() end
end

function sinew.draw()
  gfx.text("Knocked over: " .. knockouts, 16, 16, { size = 28 })
  gfx.text("WASD runs, Shift walks, Space jumps and climbs, C crouches", 16, 56)
  gfx.text("F throws, G shoves you, B calls a boulder, R faints", 16, 80)
end
