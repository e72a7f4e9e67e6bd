---@meta
-- Models and their clips.

---Clips to take from another file or model, which is the first value of the table.
---@class (exact) sinew.BorrowedClips
---@field [1] string|sinew.Model The file or the model that has the clips.
---@field as? table<string, string> New names for its clips, by their own.
---@field only? string[] Takes no clips but these and those in `as`.

---@class (exact) sinew.ModelOptions
---@field scale? number Multiplies every length, the clips' too. 1 by default.
---@field yaw? number Turns it about +Y, in radians: for a character that was not made facing +Z.
---@field exclude? string[] Nodes to leave out, with all below them.
---@field clips? (string|sinew.Model|sinew.BorrowedClips)[] Matched by joint name, or retargeted between humanoids.

---@class (exact) sinew.JointOfModel
---@field name string Unique in the model.
---@field parent? string Another joint's name.
---@field position? sinew.Vec3Like At rest, from its parent.
---@field rotation? sinew.QuatLike At rest, against its parent.
---@field scale? sinew.Vec3Like At rest.

---The keys of one joint, against its parent. What a track leaves out stays at rest.
---@class (exact) sinew.TrackOfModel
---@field times number[] Seconds, in order.
---@field positions? sinew.Vec3Like[] One for each time.
---@field rotations? sinew.QuatLike[] One for each time.
---@field scales? sinew.Vec3Like[] One for each time.
---@field curve? "linear"|"step" Between keys. "linear" by default.

---The keys of one morph.
---@class (exact) sinew.MorphTrackOfModel
---@field times number[] Seconds, in order.
---@field weights number[] One for each time.
---@field curve? "linear"|"step" Between keys. "linear" by default.

---@class (exact) sinew.ClipOfModel
---@field duration? number Seconds. By default the time of the last key.
---@field tracks? table<string, sinew.TrackOfModel> By joint.
---@field morphs? table<string, sinew.MorphTrackOfModel> By morph.
---@field events? [number, string][] Each is `{ time, name }`.

---@class (exact) sinew.MeshOfModel
---@field positions sinew.Vec3Like[] In model space, at rest.
---@field triangles integer[][] Each is three indices of positions, anticlockwise.
---@field name? string For `set_visible` and `exclude`.
---@field normals? sinew.Vec3Like[] One for each position. By default they come from the triangles.
---@field smooth? boolean Without normals: shade across the edges, and not each face flat.
---@field color? sinew.Color White by default.
---@field colors? sinew.Color[] One for each position, multiplied by `color`.
---@field roughness? number From 0 to 1, and 0.8 by default.
---@field metallic? number From 0, the default, to 1.
---@field material? sinew.Material Drawn with this wherever the model is used.
---@field weights? table<string, number>[] For each position, up to eight joints and their shares.
---@field joint? string In place of `weights`: the one joint that moves it all.
---@field morphs? table<string, sinew.Vec3Like[]> By name: how far a weight of 1 moves each position.

---@class (exact) sinew.ModelDefinition
---@field name? string For messages.
---@field joints? sinew.JointOfModel[] The skeleton.
---@field clips? table<string, sinew.ClipOfModel> By name.
---@field meshes? sinew.MeshOfModel[] What is drawn.

---A place in model space.
---@class sinew.Placement
---@field position sinew.Vec3 In metres.
---@field rotation sinew.Quat With all above it applied.
---@field scale sinew.Vec3 Along its own axes.

---@class sinew.Node: sinew.Placement
---@field name string The file's, or "#" and its index.
---@field parent? string The name of the node above it.
---@field parent_index? integer Its parent's place in the list, for files in which names repeat.
---@field clips string[] Those that move or turn this node itself.
---@field changes_scale? boolean True if a clip does.
---@field stretched_by? string The node above whose uneven scale changes its shape as a clip turns it.
---@field has_mesh boolean Whether it holds triangles of its own.
---@field properties table Its custom properties, over those of its mesh, light or camera. Empty if it has none.
---@field materials sinew.NodeMaterial[] Those of its meshes, in the order of their triangles.
---@field light? sinew.LightOptions Its point or spot light, in model space, as `sinew.light` takes it.
---@field sun? sinew.Environment Its directional light, as `gfx.environment` takes it.
---@field camera? sinew.NodeCamera Its camera, in model space.

---@class sinew.NodeMaterial
---@field name? string The file's.
---@field properties table The material's custom properties. Empty if it has none.
---@field triangle_count integer How many of the node's triangles have it.

---@class sinew.NodeCamera
---@field position sinew.Vec3 For `camera.position`.
---@field forward sinew.Vec3 The direction in which it looks.
---@field up sinew.Vec3 The top of its picture.
---@field fov? number For `camera.fov`, if it has perspective.
---@field orthographic? number For `camera.orthographic`, if it has none.
---@field aspect? number The width of its picture over the height.

---An event added to a clip. Destroying it takes it out again.
---@class sinew.ClipEvent: sinew.Object

---Meshes, a skeleton and clips, shared by all that use them.
---@class sinew.Model
---@field kind "model" What sort of value it is. Read-only.
---@field name string Its path, or the name that its script gave it. Read-only.
---@field joints string[] Parents come first. Any animated node counts as a joint. Read-only.
---@field clips string[] In the file's order, and then those it has borrowed. Read-only.
---@field morphs string[] The names of its morph targets. Read-only.
---@field bounds { min: sinew.Vec3, max: sinew.Vec3 } Of its meshes at rest, or of its joints if it has none. Read-only.
---@field size sinew.Vec3 The width, height and length of `bounds`. Read-only.
---@field humanoid? table<string, string> Its joints by the mannequin's names for them; nil if it is no humanoid. Read-only.
---@field warnings string[] What was left out of it, or looks wrong. Read-only.
local Model = {}

---A clip's length in seconds.
---@param clip string
---@return number
function Model:duration(clip) end

---The velocity over the ground at which a clip's feet do not slide, also for one made in place.
---@param clip string
---@return sinew.Vec3
function Model:velocity(clip) end

---Makes every character that plays the clip get an "event" at that time.
---@param clip string
---@param time number Seconds, from 0 to the clip's duration.
---@param name string
---@return sinew.ClipEvent
function Model:add_event(clip, time, name) end

---Every joint as the clip was authored, root motion included. Without a clip, the rest pose. Other nodes
---can be looked up in the result by name too.
---@param clip? string
---@param time? number Seconds, clamped to the clip.
---@return table<string, sinew.Placement>
function Model:sample(clip, time) end

---The meshes in model space, in the form that `physics.mesh` takes: posed by a clip or, without one, at rest.
---@param clip? string
---@param time? number Seconds, clamped to the clip.
---@return sinew.Vec3[] points
---@return integer[][] triangles
function Model:triangles(clip, time) end

---Every node, parents first, placed in model space at rest.
---@return sinew.Node[]
function Model:nodes() end

---A node and all below it as a model of their own, with the node at the origin. A body given the node's position
---and rotation shows it where it was.
---@param node string
---@return sinew.Model
function Model:part(node) end

---The meshes of some nodes as a rigid model, with one node's position and rotation at the origin. Unlike a part, it
---does not change when the file is saved, and the same meshes at the same scale give the same model.
---@param origin integer A place in `nodes()`.
---@param nodes integer[] Likewise. Their children are not taken.
---@return sinew.Model
function Model:piece(origin, nodes) end

---Where one node is during a clip, in model space.
---@param node integer A place in `nodes()`.
---@param clip string
---@param time number Seconds, clamped to the clip.
---@return sinew.Vec3 position
---@return sinew.Quat rotation
function Model:place(node, clip, time) end

---Loads a glTF, VRM, FBX, BVH or OBJ file, builds a model from a table, or applies options to another model. The same
---arguments give the same model.
---@param source string|sinew.Model|sinew.ModelDefinition
---@param options? sinew.ModelOptions
---@return sinew.Model
function sinew.model(source, options) end
