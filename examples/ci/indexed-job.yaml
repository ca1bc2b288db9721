# Eight shards of one check, as a Kubernetes Indexed Job. docs/ci.md explains it.
#
# Supply an image that has sh, grep and ringcheck, and a volume claim that all the pods
# can write to. When the job is complete: ringcheck merge /reports
apiVersion: batch/v1
kind: Job
metadata:
  name: ringcheck
spec:
  completionMode: Indexed
  completions: 8 # and SHARDS below
  parallelism: 8
  backoffLimit: 8
  podFailurePolicy:
    rules:
      # An eviction is no fault of the shard's, so it does not count against backoffLimit.
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      # A mistake in the command or the protocol would only happen again.
      - action: FailJob
        onExitCodes:
          containerName: shard
          operator: In
          values: [2]
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: shard
          image: example.com/you/ringcheck:latest
          env:
            - name: SHARDS
              value: "8"
            # Kubernetes may run one index in two pods, which even share a hostname.
            - name: POD_UID
              valueFrom:
                fieldRef:
                  fieldPath: metadata.uid
            - name: RINGCHECK_SEED
              value: "1"
            - name: RINGCHECK_CASES
              value: "10000"
          command: [sh, -c]
          args:
            # Kubernetes counts from 0, and shards from 1. A violated or inconclusive
            # shard has done its work: the merge gives the verdict. One that was cut
            # short, as by an eviction, has not: it fails, and Kubernetes runs it again.
            - |
              shard=$((JOB_COMPLETION_INDEX + 1))
              part="/reports/$shard.$POD_UID.part"
              trap 'kill $!; rm -f "$part"; exit 143' TERM INT
              ringcheck check ssle --shard "$shard/$SHARDS" --json > "$part" &
              wait $!
              status=$?
              if grep -q '"cut_short": *true' "$part"; then status=143; fi
              case $status in
                0 | 1 | 3) mv "$part" "/reports/$shard.json" ;;
                *) rm -f "$part"; exit $status ;;
              esac
          resources:
            requests:
              cpu: "2"
              memory: 1Gi
          volumeMounts:
            - name: reports
              mountPath: /reports
      volumes:
        - name: reports
          persistentVolumeClaim:
            claimName: ringcheck-reports
