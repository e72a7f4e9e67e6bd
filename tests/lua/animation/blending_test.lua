local rig = require("rig")

local function blend_of(model, pace)
  local machine = sinew.state_machine("gait", {
    params = { pace = pace }, states = { move = { blend = { by = "pace", { 0, "walk" }, { 1, "jog" } } } } })
  return sinew.character{ model = model, machine = machine, controller = false }
end

for name, jog in pairs{ ["the same foot"] = { 0.8, 0 }, ["the other foot"] = { 0.8, 0.5 },
                        ["two strides"] = { 1.6, 0.3, 2 } } do
  sinew.test("a walk and a jog share a 0.9 s cycle for a minute: " .. name, function(t)
    local runner = blend_of(rig.biped{ walk = rig.gait(1, 0), jog = rig.gait(table.unpack(jog)) }, 0.5)
    local landings, was_up, highest = {}, false, 0
    for tick = 1, 3600 do
      t:step()
      local height = runner:joint("foot_l").y
      if was_up and height < 0.01 then landings[#landings + 1] = tick end
      was_up, highest = height >= 0.01, math.max(highest, height)
    end
    t:equal(#landings, 66)
    for i, tick in ipairs(landings) do t:near(tick, 54 * i, 1) end
    t:near(highest, 0.3, 0.005, "both clips lift the foot together")
  end)
end

sinew.test("a long idle does not slow the walk that it is blended with", function(t)
  local runner = blend_of(rig.biped{ walk = { duration = 5, tracks = {} }, jog = rig.gait(1, 0) }, 0.6)
  t:step(45)
  for _, clip in ipairs(runner:playing()) do t:near(clip.time, 0.75, 1e-4) end
  t:near(runner:joint("foot_l").y, 0.6 * 0.3, 0.002)
end)

sinew.test("a 2D blend follows its parameters, at once or smoothly", function(t)
  local clips = { a = rig.clip(1, 0), b = rig.clip(1, 1), c = rig.clip(1, 10), d = rig.clip(1, 100) }
  local blend = { by = { "x", "y" }, { { 0, 0 }, "a" }, { { 1, 0 }, "b" }, { { 0, 1 }, "c" }, { { 1, 1 }, "d" } }
  local machine = { params = { x = 0.25, y = 0.5 }, states = { move = { blend = blend } } }
  local player = rig.character(clips, machine)
  t:near(rig.dial(player), 0.125 + 3.75 + 12.5, 1e-4)
  blend[4] = nil
  sinew.state_machine("test", machine)
  t:step()
  t:near(rig.dial(player), 0.25 + 5, 1e-4)
  blend.smoothing = 0.5
  sinew.state_machine("test", machine)
  player.params.y = 0
  t:step(30)
  t:near(rig.dial(player), 0.25 + 5 * math.exp(-3), 1e-3)
end)

local function shooter(additive)
  local run, shot = rig.clip(0.8, 0, 8, { { 0.2, "step" } }), rig.clip(0.4, 10, 14, { { 0.1, "bang" } })
  run.tracks.root = rig.travel(0.8, 4).tracks.root
  shot.tracks.root = rig.travel(0.4, -9).tracks.root
  return rig.character({ run = run, shot = shot, still = rig.clip(1, 3) }, {
    states = { run = { clip = "run" } },
    layers = { {
      name = "upper", mask = "hand", additive = additive, start = "free",
      states = { free = {}, shot = { clip = "shot" }, aim = { clip = "still" } },
      transitions = {
        { from = "free", to = "shot", trigger = "fire", fade = 0 },
        { from = "shot", to = "free", at_end = true, fade = 0.1 },
        { from = "free", to = "aim", trigger = "aim", fade = 0.2 },
      },
    } },
  }, true)
end

sinew.test("a masked shot leaves the legs and root motion to the run, and both send events", function(t)
  local player = shooter(false)
  local heard = rig.listen(player)
  player:trigger("fire")
  t:step(18)
  t:equal({ player.state, player:layer("upper").state, heard }, { "run", "shot", { "bang", "step" } })
  t:near({ rig.dial(player), rig.hand(player), player.position.z }, { 3, 13, 1.5 }, 1e-4)
  player:layer("upper").weight = 0.5
  t:step(3)
  t:near(rig.hand(player), (3.5 + 13.5) / 2, 1e-4)
  t:step(21)
  t:equal(player:layer("upper").state, "free")
  t:near(rig.hand(player), 7, 1e-4)
end)

sinew.test("an additive layer adds the change since a clip's start, or a still clip's offset from rest", function(t)
  local player = shooter(true)
  player:trigger("fire")
  t:step(18)
  t:near({ rig.dial(player), rig.hand(player) }, { 3, 3 + 3 }, 1e-4)
  t:step(18)
  player:trigger("aim")
  t:step(6)
  t:near(rig.hand(player), 7 + 3 / 2, 1e-4)
end)

sinew.test("an additive turn follows the turn beneath it", function(t)
  local bow, look = sinew.quat.axis_angle({ 1, 0, 0 }, 0.5), sinew.quat.axis_angle({ 0, 1, 0 }, 1)
  local function held(turn) return { duration = 1, tracks = { hand = { times = { 0 }, rotations = { turn } } } } end
  local player = rig.character({ bow = held(bow), look = held(look) }, {
    states = { bow = { clip = "bow" } },
    layers = { { "look", additive = true, weight = 0.3, states = { look = { clip = "look" } } } } })
  t:step()
  t:near(select(2, player:joint("hand")), bow * sinew.quat.axis_angle({ 0, 1, 0 }, 0.3), 1e-3)
end)

sinew.test("a backward walk, which lands on its toes, comes down in step with the clips beside it", function(t)
  local mannequin = require("sinew.mannequin")
  local function is_down(playing)
    local pose, rest = mannequin:sample(playing.clip, playing.time), mannequin:sample()
    local heel = pose.foot_l.position + pose.foot_l.rotation * sinew.vec3(0, -rest.foot_l.position.y, -0.06)
    return math.min(pose.toe_l.position.y - rest.toe_l.position.y, heel.y) < 0.003
  end
  for _, other in ipairs{ "walk", "strafe_left" } do
    local walker = sinew.character{ model = mannequin, controller = false, machine = sinew.state_machine(other, {
      params = { back = 0.5 }, states = { move = { blend = { by = "back", { 0, other }, { 1, "walk_back" } } } } }) }
    local in_step = 0
    for _ = 1, 200 do
      t:step()
      local playing = walker:playing()
      if is_down(playing[1]) == is_down(playing[2]) then in_step = in_step + 1 end
    end
    t:near(in_step / 200, 1, 0.1, other)
  end
end)
