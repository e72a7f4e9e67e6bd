local vec3, quat = sinew.vec3, sinew.quat

local QUARTER_TURN = quat.axis_angle({ 0, 0, 1 }, math.pi / 2)

---An arm of two bones along +Y with a skinned triangle, whose elbow bends a quarter turn in a second.
---@return table
local function arm()
  return {
    joints = {
      { name = "hand", parent = "elbow", position = { 0, 1, 0 } },
      { name = "shoulder" },
      { name = "elbow", parent = "shoulder", position = { 0, 1, 0 } },
    },
    clips = { bend = { tracks = { elbow = { times = { 0, 1 }, rotations = { quat(), QUARTER_TURN } } } } },
    meshes = { {
      name = "skin", positions = { { 0, 0, 0 }, { 0, 2, 0 }, { 0, 2, 1 } }, triangles = { { 1, 2, 3 } },
      weights = { { shoulder = 1 }, { elbow = 2 }, { shoulder = 3, elbow = 1 } },
    } },
  }
end

sinew.test("a clip moves joints and vertices", function(t)
  local model = sinew.model(arm())
  t:equal(model.joints, { "shoulder", "elbow", "hand" })
  t:equal(model:duration("bend"), 1)
  t:near(model:sample().hand.position, vec3(0, 2, 0), 0)
  t:near(model:sample("bend", 0.5).hand.position, vec3(-math.sqrt(0.5), 1 + math.sqrt(0.5), 0), 1e-3)
  t:near(model:sample("bend", 9).hand.rotation, QUARTER_TURN, 1e-3)
  local points, triangles = model:triangles("bend", 1)
  t:near(points[triangles[1][2]], vec3(-1, 1, 0), 1e-3)
  t:near(points[triangles[1][3]], vec3(-0.25, 1.75, 1), 1e-3)
end)

sinew.test("a mesh may follow one joint or none, and a track may step", function(t)
  local definition = arm()
  definition.clips.bend.tracks.elbow.curve = "step"
  definition.meshes[1].weights, definition.meshes[1].joint = nil, "elbow"
  definition.meshes[2] = { positions = definition.meshes[1].positions, triangles = { { 1, 2, 3 } } }
  local model = sinew.model(definition)
  t:near(model:triangles("bend", 0.99)[1], vec3(0, 0, 0), 1e-5)
  t:near(model:triangles("bend", 1)[1], vec3(1, 1, 0), 1e-3)
  t:near(model:triangles("bend", 1)[4], vec3(0, 0, 0), 0)
end)

sinew.test("the same arguments give the same model", function(t)
  local model = sinew.model(arm())
  t:equal(model == sinew.model(arm()), true)
  t:equal(model == sinew.model(model), true)
  t:equal(sinew.model(arm(), { scale = 2 }) == sinew.model(model, { scale = 2 }), true)
  t:equal(model == sinew.model(model, { scale = 2 }), false)
end)

sinew.test("options add up", function(t)
  local lent = sinew.model(arm(), { scale = 2, clips = { { sinew.model(arm()), as = { bend = "flex" } } } })
  local model = sinew.model(lent, { scale = 3, exclude = { "skin" } })
  t:equal(model.clips, { "bend", "flex" })
  t:equal(#model:triangles(), 0)
  t:near(model:sample("flex", 1).hand.position, vec3(-6, 6, 0), 1e-2)
end)

sinew.test("a borrowed clip keeps its motion where one rig has a joint that the other lacks", function(t)
  local definition = arm()
  table.insert(definition.joints, { name = "root", position = { 0, 0, 1 } })
  definition.joints[2].parent = "root"
  definition.clips = { swing = { tracks = { root = { times = { 0, 1 }, rotations = { quat(), QUARTER_TURN } } } } }
  local rooted = sinew.model(definition)
  local turned = sinew.model(arm(), { yaw = math.pi / 2, clips = { rooted } })
  t:near(turned:sample("swing", 1).hand.position, vec3(1, 0, 2), 1e-3)
  t:near(sinew.model(rooted, { clips = { sinew.model(arm()) } }):sample("bend", 1).hand.position, vec3(-1, 1, 0), 1e-3)
end)

sinew.test("an added event fires until it is destroyed", function(t)
  local definition, heard = arm(), {}
  definition.clips.bend.events = { { 0.25, "built in" } }
  local model = sinew.model(definition)
  local added = model:add_event("bend", 0.5, "added")
  local actor = sinew.character{ model = model, controller = false }
  actor:on("event", function(_, name) table.insert(heard, name) end)
  actor:play("bend")
  t:step(60)
  added:destroy()
  t:step(60)
  t:equal(heard, { "built in", "added", "built in" })
end)

sinew.test("each mistake in a definition is named", function(t)
  for message, spoil in pairs{
    ['no joint "elbo" (did you mean "elbow"?)'] = function(d) d.joints[1].parent = "elbo" end,
    ["cycle"] = function(d) d.joints[2].parent = "hand" end,
    ['two joints are named "hand"'] = function(d) d.joints[2].name = "hand" end,
    ['joints[2] has no option "pos"'] = function(d) d.joints[2].pos = 1 end,
    ["unsorted"] = function(d) d.clips.bend.tracks.elbow.times = { 1, 0 } end,
    ["rotations has 2 values, and needs one for each of the 1 times"] = function(d)
      d.clips.bend.tracks.elbow.times = { 0 }
    end,
    ["needs positions, rotations or scales"] = function(d) d.clips.bend.tracks.elbow.rotations = nil end,
    ['clip "bend": there is no joint "knee"'] = function(d) d.clips.bend.tracks.knee = {} end,
    ["must have names for its keys"] = function(d) d.clips[1] = {} end,
    ["must be { time, name }"] = function(d) d.clips.bend.events = { "step" } end,
    ["meshes[1]: a triangle's corner"] = function(d) d.meshes[1].triangles = { { 0, 1, 2 } } end,
    ["meshes[1]: each position"] = function(d) d.meshes[1].positions[2] = { 0, 0 / 0, 0 } end,
    ['no joint "wrist"'] = function(d) d.meshes[1].weights[1].wrist = 1 end,
    ["weights or a joint, not both"] = function(d) d.meshes[1].joint = "hand" end,
  } do
    local definition = arm()
    spoil(definition)
    t:fails(function() sinew.model(definition) end, message)
  end
end)

sinew.test("each mistake in using a model is named", function(t)
  local model = sinew.model(arm()) ---@type any
  t:fails(function() model:duration("bent") end, 'no clip "bent" (did you mean "bend"?)')
  t:fails(function() model:part("skim") end, 'did you mean "skin"?')
  t:fails(function() model:add_event("bend", 2, "late") end, "late")
  t:fails(function() sinew.model(model, { clips = { model } }) end, '"bend" would clash')
  t:fails(function() sinew.model(model, { clips = { { model, only = { "band" } } } }) end, 'did you mean "bend"?')
  t:fails(function() sinew.model(model, { exclude = { "hands" } }) end, 'did you mean "hand"?')
  t:fails(function() sinew.model(model, { scale = 0 }) end, "scale")
  t:fails(function() sinew.model(model, { clips = { require("sinew.mannequin") } }) end, "is not a humanoid")
  t:fails(function() sinew.character{ model = "hero.glb" --[[@as any]] } end, 'sinew.model("hero.glb")')
end)
