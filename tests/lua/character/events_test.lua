local stage = require("stage")
local physics = sinew.physics

local function log_of(object, ...)
  local log = {}
  for _, event in ipairs{ ... } do
    object:on(event, function(_, other) log[#log + 1] = { event, other } end)
  end
  return log
end

sinew.test("a ball and a character both hear of their contact, with opposite normals", function(t)
  stage.floor()
  local hero, heard = stage.hero(), {}
  local ball = physics.body{ shape = physics.sphere(0.2), mass = 1, position = { 0, 1, 3 }, velocity = { 0, 0, -8 },
                             gravity_scale = 0, restitution = 0.5 }
  hero:on("contact", function(_, other, contact) if other == ball then heard.hero = contact end end)
  ball:on("contact", function(_, other, contact) heard[other] = contact end)
  t:step(40)
  t:near({ heard.hero.normal, heard[hero].normal }, { { 0, 0, -1 }, { 0, 0, 1 } }, 1e-3)
  t:near(heard.hero.speed, 8, 0.05)
  t:equal(heard.hero.limb, nil)
end)

sinew.test("a wall hears it come and go, even when it is destroyed", function(t)
  stage.floor()
  local hero = stage.hero()
  local log = log_of(stage.block({ 4, 4, 1 }, { 0, 2, 1.5 }), "contact", "separate")
  for _, speed in ipairs{ 2, -1, 2 } do stage.walk(t, hero, { 0, 0, speed }, 40) end
  hero:destroy()
  t:step()
  t:equal(log, { { "contact", hero }, { "separate", hero }, { "contact", hero }, { "separate", hero } })
end)

sinew.test("a limb's contact names the limb", function(t)
  local floor, hero, bones = stage.floor(), stage.hero{ position = { 0, 1, 0 } }, {}
  hero:on("contact", function(_, other, contact)
    t:equal({ other, contact.limb.character }, { floor, hero })
    bones[#bones + 1] = contact.limb.bone
  end)
  hero:ragdoll()
  t:step(60)
  t:equal(bones[1]:sub(1, 4), "foot")
end)

sinew.test("a sensor is entered once, through falling and getting up", function(t)
  stage.floor()
  local log = log_of(physics.body{ type = "static", sensor = true, shape = physics.box(8, 4, 8) }, "enter", "exit")
  local hero = stage.hero{ machine = stage.machine() }
  t:step(5)
  hero:trigger("knocked_out")
  t:step()
  stage.wait(t, 8, "getting up", function() return hero.state == "move" end)
  t:equal(log, { { "enter", hero } })
  hero:destroy()
  t:step()
  t:equal(log, { { "enter", hero }, { "exit", hero } })
end)

sinew.test("a handler may destroy the character", function(t)
  stage.floor()
  local hero = stage.hero{ position = { 0, 1, 0 } }
  hero:on("contact", function(self) self:destroy() end)
  hero:ragdoll()
  local limb = assert(hero:limb("head"))
  t:step(60)
  t:equal({ hero.alive, limb.alive, limb.character, sinew.characters() }, { false, false, hero, {} })
  t:fails(function() hero:move({ 1, 0, 0 }) end, "has been destroyed")
end)

sinew.test("options can be changed while it lives, also as a ragdoll", function(t)
  stage.floor()
  local hero = stage.hero()
  hero.scale = 2
  t:near({ hero.height, hero.controller.radius }, { 3.6, 0.6 }, 0.05)
  hero:ragdoll()
  t:step(200)
  local head = hero:joint("head")
  hero.mass, hero.hitboxes, hero.feet = 100, true, true
  t:step()
  assert(hero.is_ragdoll)
  t:near(hero:joint("head"), head, 0.01)
  hero.controller = false
  assert(hero:recover())
  hero.controller = { radius = 0.5 }
  t:step(60)
  t:equal({ hero.grounded, #hero:limbs() }, { true, 16 })
end)

sinew.test("bad options are refused by name, and change nothing", function(t)
  local refused = {
    { { scale = 0 }, "scale must be from" },
    { { mass = -1 }, "mass must be from" },
    { { position = { 1e9, 0, 0 } }, "position must be within" },
    { { controller = { radius = 1, height = 1 } }, "twice its radius" },
    { { controller = { raduis = 1 } }, 'did you mean "radius"' },
    { { controller = 3 }, "true, false or a table" },
    { { scale = { 1, 2, 1 } }, "scale must be a number" },
  }
  for _, case in ipairs(refused) do t:fails(function() stage.hero(case[1]) end, case[2]) end
  t:equal({ sinew.characters(), physics.bodies() }, { {}, {} })
  local hero = stage.hero()
  t:fails(function() hero:move({ 1e9, 0, 0 }) end, "at most")
  t:fails(function() hero:ragdoll{ strength = 2 } end, "strength")
  t:fails(function() hero:ragdoll{ root = "spin" } end, 'did you mean "spine"')
  t:equal(hero.is_ragdoll, false)
end)

sinew.test("a new model keeps a ragdoll where it lies, and its parts by their joints' names", function(t)
  local function chain(names)
    local joints = {}
    for i, name in ipairs(names) do joints[i] = { name = name, parent = names[i - 1], position = { 0, 0.3, 0 } } end
    return sinew.model{ joints = joints }
  end
  stage.floor()
  local hero = stage.hero{ model = chain{ "a", "b", "c", "d", "e" }, rig = { c = { mass = 5 }, e = true } }
  local kept, lost = hero:attach(physics.body{ shape = physics.sphere(0.1) }, "c"), hero:spring{ root = "e" }
  hero:ragdoll()
  hero:apply_impulse({ 50, 0, 0 }, (hero:joint("d")))
  t:step(240)
  local place = hero:joint("c")
  hero.model = chain{ "a", "b", "c", "d" }
  t:step()
  t:equal({ hero.is_ragdoll, kept.joint, lost.alive, hero.rig }, { true, "c", false, { c = { mass = 5 } } })
  t:near(hero:joint("c"), place, 0.02)
end)
