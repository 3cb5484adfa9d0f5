// Prints three-vrm.txt: where three-vrm 3.5.5 puts the tips of the scenes of ../springs_test.cpp, every sixth step at
// 60 Hz. Run it with Node in a folder that has the packages `three` and `@pixiv/three-vrm`.

import * as vrm from "@pixiv/three-vrm";
import { Object3D, Vector3 } from "three";

// Its manager measures each bone to where the child was before the joints above it swung, so bones seem to stretch, by
// an amount that depends on when the application last updated its matrices. "stock" leaves that as it is. The other
// scenes update the matrices before each joint, which gives the specification's fixed lengths.
const scenes = {
  stock: { stiffness: 1, dragForce: 0.4 },
  shove: { stiffness: 1, dragForce: 0.4 },
  droop: { stiffness: 0.5, dragForce: 0.1, gravityPower: 0.4, turns: true },
  collide: { stiffness: 0.6, dragForce: 0.3, gravityPower: 1, hitRadius: 0.02, collides: true },
  center: { stiffness: 1, dragForce: 0.2, gravityPower: 0.2, turns: true, centered: true },
};

function child(parent, x, y, z, object = new Object3D()) {
  object.position.set(x, y, z);
  parent.add(object);
  return object;
}

for (const [name, { turns, collides, centered, ...settings }] of Object.entries(scenes)) {
  const root = new Object3D();
  const neck = child(root, 0, 1, 0);
  const bones = [child(neck, 0, 0, -0.1)];
  for (let i = 0; i < 4; ++i) bones.push(child(bones.at(-1), 0, 0, -0.1));
  const shapes = [
    new vrm.VRMSpringBoneColliderShapeSphere({ offset: new Vector3(0.02, -0.12, -0.15), radius: 0.08 }),
    new vrm.VRMSpringBoneColliderShapeCapsule({
      offset: new Vector3(-0.3, -0.22, -0.3),
      tail: new Vector3(0.3, -0.22, -0.3),
      radius: 0.05,
    }),
    new vrm.VRMSpringBoneColliderShapePlane({ offset: new Vector3(0, -0.22, 0), normal: new Vector3(0, 1, 0) }),
  ];
  const colliders = collides ? shapes.map((shape) => child(neck, 0, 0, 0, new vrm.VRMSpringBoneCollider(shape))) : [];
  root.updateMatrixWorld(true);
  const manager = new vrm.VRMSpringBoneManager();
  for (let i = 0; i < 4; ++i) {
    const joint = new vrm.VRMSpringBoneJoint(bones[i], bones[i + 1], settings, [{ colliders }]);
    if (centered) joint.center = root;
    manager.addJoint(joint);
  }
  manager.setInitState();
  for (let step = 1; step <= 120; ++step) {
    const time = step / 60;
    root.position.x = 0.15 * Math.min(time / 0.25, 1);
    if (turns) neck.rotation.y = Math.sin(5 * time);
    root.updateMatrixWorld(true);
    if (name === "stock") manager.update(1 / 60);
    for (const joint of name === "stock" ? [] : manager.joints) {
      root.updateWorldMatrix(false, true);
      joint.update(1 / 60);
    }
    if (step % 6 !== 0) continue;
    const tips = bones.slice(1).flatMap((bone) => bone.getWorldPosition(new Vector3()).toArray());
    console.log(name, step, tips.map((value) => value.toFixed(4)).join(" "));
  }
}
